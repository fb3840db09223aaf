// Expression templates and SIMD intrinsics (Debian: libeigen3-dev): products, a factorization and a
// sparse iteration, on sizes that are known only at run time.
#include "../scale.h"

#include <cstdio>
#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/SparseCore>

int main(int argc, char **) {
  const int size = 47 + argc, cells = 1000 * argc;
  Eigen::MatrixXd weights(size, size);
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++)
      weights(row, column) = (row * 31 + column * 17) % 13 - 6;
  Eigen::SparseMatrix<double> diffusion(cells, cells);
  for (int cell = 0; cell < cells; cell++) {
    diffusion.insert(cell, cell) = 0.75;
    diffusion.insert((cell + 37) % cells, cell) = 0.25;
  }

  Eigen::VectorXd heat = Eigen::VectorXd::LinSpaced(cells, 0, 1);
  double total = 0;
  for (int round = 0; round < 20000 * SCALE; round++) {
    heat = diffusion * heat;
    Eigen::MatrixXd system = weights.transpose() * weights;
    system.diagonal().array() += 1 + round % 5;
    total += system.llt().solve(heat.head(size)).sum();
  }
  std::printf("%.6f %.6f\n", total, heat.squaredNorm());
}
