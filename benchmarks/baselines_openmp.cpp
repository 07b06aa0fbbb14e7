#include "baselines.hpp"

#include <Eigen/Sparse>

namespace squall::baseline {

void stencil(const double* __restrict in, double* __restrict out, int n) {
  const std::int64_t row = n;
  const std::int64_t plane = row * n;
#pragma omp parallel for collapse(2)
  for (int k = 1; k < n - 1; ++k) {
    for (int j = 1; j < n - 1; ++j) {
      for (int i = 1; i < n - 1; ++i) {
        const std::int64_t c = k * plane + j * row + i;
        out[c] = (in[c] + in[c - 1] + in[c + 1] + in[c - row] + in[c + row] + in[c - plane] +
                  in[c + plane]) *
                 (1.0 / 7);
      }
    }
  }
}

double sum_of_squares(const double* values, std::int64_t count) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::int64_t i = 0; i < count; ++i) sum += values[i] * values[i];
  return sum;
}

void for_each_product(
    const Csr& matrix, const double* x, double* y,
    const std::function<void(const std::string&, const std::function<void()>&)>& measure) {
  const auto n = std::ssize(matrix.starts) - 1;
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(
      n, n, std::ssize(matrix.values), matrix.starts.data(), matrix.columns.data(),
      matrix.values.data());
  measure("Eigen", [&] {
    Eigen::Map<Eigen::VectorXd>(y, n).noalias() = a * Eigen::Map<const Eigen::VectorXd>(x, n);
  });
}

}  // namespace squall::baseline
