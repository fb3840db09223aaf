// Nearest-neighbour search behind a virtual interface, with the dimension in a member.
#include "workload.h"

#include <memory>
#include <vector>

namespace {

struct Metric {
  virtual ~Metric() = default;
  virtual int distance(const int *a, const int *b, int dimension) const = 0;
};

struct Euclidean final : Metric {
  int distance(const int *a, const int *b, int dimension) const override {
    int sum = 0;
    for (int i = 0; i < dimension; i++)
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
  }
};

struct Manhattan final : Metric {
  int distance(const int *a, const int *b, int dimension) const override {
    int sum = 0;
    for (int i = 0; i < dimension; i++)
      sum += abs(a[i] - b[i]);
    return sum;
  }
};

struct Index {
  const Metric *metric;
  int dimension;
  std::vector<int> points;

  int nearest(const int *query, int count) const {
#ifdef FIXED
    const Euclidean chosen, *metric = &chosen;
    const int dimension = 3;
#endif
    int best = INT32_MAX;
    for (int i = 0; i < count; i++)
      best = std::min(best, metric->distance(&points[i * dimension], query, dimension));
    return best;
  }
};

} // namespace

int main(int argc, char **argv) {
  const Euclidean euclidean;
  const Manhattan manhattan;
  const int count = 2000;
  Index index{
      SETTING(1, 0) ? static_cast<const Metric *>(&manhattan) : &euclidean, int(SETTING(2, 3)), {}};
  for (int i = 0; i < count * index.dimension; i++)
    index.points.push_back(int(next_random() % 1000));
  std::vector<int> query(index.dimension);
  long total = 0;
  for (int round = 0; round < 200000 * SCALE; round++) {
    for (int &coordinate : query)
      coordinate = int(next_random() % 1000);
    total += index.nearest(query.data(), count);
  }
  printf("%ld\n", total);
}
