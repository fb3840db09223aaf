// OpenMP regions run on the runtime's threads and get hot there.
// RUN: %compare_with_native -fopenmp %s | FileCheck %s
// CHECK: total 17999997 threads 3 private 3

#include <omp.h>
#include <stdio.h>

static int mine;
#pragma omp threadprivate(mine)

int main(void) {
  volatile int setting = 7;
  int divisor = setting, threads = 0, distinct = 0;
  long total = 0;
#pragma omp parallel num_threads(3)
  {
    mine = omp_get_thread_num();
#pragma omp for reduction(+ : total) schedule(dynamic, 100000)
    for (int i = 0; i < 6000000; i++)
      total += i % divisor;
#pragma omp critical
    {
      threads++;
      distinct += mine == omp_get_thread_num();
    }
  }
  printf("total %ld threads %d private %d\n", total, threads, distinct);
}
