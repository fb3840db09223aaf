/* Batches of small matrix products, sized by the element order of a finite-element mesh. */
#include "workload.h"

static void multiply(const float *restrict a, const float *restrict b, float *restrict c, int m,
                     int n, int k) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[i * k + p] * b[p * n + j];
      c[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  int m = SETTING(1, 8), n = SETTING(2, 8), k = SETTING(3, 6), batch = 256;
  float *a = random_floats(batch * m * k), *b = random_floats(batch * k * n),
        *c = random_floats(batch * m * n);
  double total = 0;
  for (int round = 0; round < 30000 * SCALE; round++) {
    for (int e = 0; e < batch; e++)
      multiply(a + e * m * k, b + (e + round) % batch * k * n, c + e * m * n, m, n, k);
    total += c[round % (batch * m * n)];
  }
  printf("%.0f\n", total);
}
