// Turns an interpreter into a query compiler, by freezing the plan that it walks.
//
//   ./query_filter filter.c
#include "query.hpp"

#include <hone/hone.hpp>

#include <iostream>

int main(int argc, char **argv) try {
  hone::Runtime runtime;
  const hone::Module module = runtime.load(argc > 1 ? argv[1] : "filter.c");
  const auto countMatches = module.function<decltype(count_matches)>("count_matches");

  const std::vector<row> rows = generateRows(100000);
  const std::vector<expression> plan = planQuery();
  std::cout << "generic:     " << countMatches(plan.data(), rows.data(), rows.size()) << " rows\n";

  // The nodes point to one another, and all are frozen, so the whole walk folds away.
  const auto query =
      countMatches.specialize(hone::frozen(plan.data(), plan.size()), hone::any, hone::any);
  std::cout << "specialized: " << query(plan.data(), rows.data(), rows.size()) << " rows\n";
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
