#pragma once

// What Squall is measured against: hand-written CUDA and NVIDIA's libraries in a CUDA build, and
// OpenMP and Eigen in a CPU build. Pointers are to the default device's memory.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace squall::baseline {

/// The seven-point average of the interior of an n^3 array.
void stencil(const double* in, double* out, int n);

/// A sum of squares that is not reproducible.
double sum_of_squares(const double* values, std::int64_t count);

/// The same for a dot product.
double dot(const double* a, const double* b, std::int64_t count);

/// A matrix in host memory.
struct Csr {
  int width;
  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<double> values;
};

/// Calls `measure(name, multiply)` for each of the library's formats, once it is set up.
void for_each_product(
    const Csr& matrix, const double* x, double* y,
    const std::function<void(const std::string&, const std::function<void()>&)>& measure);

/// The vectors of conjugate gradients, each of `size` entries.
struct CgVectors {
  int size;
  const double* b;
  const double* inverse_diagonal;
  double *x, *r, *z, *p, *q;
};

/// Runs conjugate gradients with a Jacobi preconditioner from x = 0, where `multiply` sets q = A p.
/// It computes the norm of the residual in each iteration, and returns the last.
double conjugate_gradients(const CgVectors& v, const std::function<void()>& multiply,
                           int iterations);

}  // namespace squall::baseline
