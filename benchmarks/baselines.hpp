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

/// A square matrix in host memory.
struct Csr {
  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<double> values;
};

/// Calls `measure(name, multiply)` for each of the library's formats, once it is set up.
void for_each_product(
    const Csr& matrix, const double* x, double* y,
    const std::function<void(const std::string&, const std::function<void()>&)>& measure);

}  // namespace squall::baseline
