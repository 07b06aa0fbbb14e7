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

double dot(const double* a, const double* b, std::int64_t count) {
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::int64_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

double conjugate_gradients(const CgVectors& v, const std::function<void()>& multiply,
                           int iterations) {
  double rz = 0;
  double squares = 0;
#pragma omp parallel for simd reduction(+ : rz)
  for (int i = 0; i < v.size; ++i) {
    v.x[i] = 0;
    v.r[i] = v.b[i];
    v.p[i] = v.b[i] * v.inverse_diagonal[i];
    rz += v.r[i] * v.p[i];
  }
  for (int n = 0; n < iterations; ++n) {
    multiply();
    const double alpha = rz / dot(v.p, v.q, v.size);
    const double old_rz = rz;
    rz = squares = 0;
#pragma omp parallel for simd reduction(+ : rz, squares)
    for (int i = 0; i < v.size; ++i) {
      v.r[i] -= alpha * v.q[i];
      rz += v.r[i] * v.r[i] * v.inverse_diagonal[i];
      squares += v.r[i] * v.r[i];
    }
    const double beta = rz / old_rz;
#pragma omp parallel for simd
    for (int i = 0; i < v.size; ++i) {
      v.x[i] += alpha * v.p[i];
      v.p[i] = v.r[i] * v.inverse_diagonal[i] + beta * v.p[i];
    }
  }
  return std::sqrt(squares);
}

void for_each_product(
    const Csr& matrix, const double* x, double* y,
    const std::function<void(const std::string&, const std::function<void()>&)>& measure) {
  const auto n = std::ssize(matrix.starts) - 1;
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> a(
      n, matrix.width, std::ssize(matrix.values), matrix.starts.data(), matrix.columns.data(),
      matrix.values.data());
  measure("Eigen", [&] {
    Eigen::Map<Eigen::VectorXd>(y, n).noalias() =
        a * Eigen::Map<const Eigen::VectorXd>(x, matrix.width);
  });
}

}  // namespace squall::baseline
