#pragma once

// The kernels as the equations have them, for A x = r on one rank's compressed rows. The ghosts of
// x follow its own entries.

#include <squall/runtime/traits.hpp>

namespace squall::hpcg::reference {

struct Matrix {
  const std::int64_t* starts;
  const int* columns;
  const double* values;
  const double* diagonal;

  /// The sum of a_ij x_j over all j but i.
  KOKKOS_FUNCTION double off_diagonal(std::int64_t i, const double* x) const {
    double sum = 0;
    const std::int64_t end = starts[i + 1];
    SQUALL_UNROLL_BY(9)
    for (std::int64_t n = starts[i]; n < end; ++n)
      sum = Kokkos::fma(columns[n] == i ? 0 : values[n], x[columns[n]], sum);
    return sum;
  }
};

/// y_i = the sum of a_ij x_j
struct Product {
  Matrix a;
  const double* x;
  double* y;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    y[i] = a.diagonal[i] * x[i] + a.off_diagonal(i, x);
  }
};

/// Gauss-Seidel solves row i for x_i, with the latest values of all the others.
struct Relax {
  Matrix a;
  const double* r;
  double* x;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    x[i] = (r[i] - a.off_diagonal(i, x)) / a.diagonal[i];
  }
};

/// A coarse point c is given the residual of its fine point i.
struct Restrict {
  Matrix a;
  const int* fine_rows;
  const double* r;
  const double* x;
  double* coarse_r;

  KOKKOS_FUNCTION void operator()(std::int64_t c) const {
    const int i = fine_rows[c];
    coarse_r[c] = r[i] - (a.diagonal[i] * x[i] + a.off_diagonal(i, x));
  }
};

/// The coarse solution is added to that same fine point.
struct Prolong {
  const int* fine_rows;
  const double* coarse_x;
  double* x;

  KOKKOS_FUNCTION void operator()(std::int64_t c) const { x[fine_rows[c]] += coarse_x[c]; }
};

}  // namespace squall::hpcg::reference
