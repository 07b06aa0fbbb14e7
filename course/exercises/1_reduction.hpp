#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Return the largest magnitude in `values`, with one parallel_reduce.
inline double largest_magnitude(const Array<const double*>& values) {
  double result = 0;
  parallel_reduce(
      "lesson::largest", values.size(),
      KOKKOS_LAMBDA(Index i, double& partial) { partial += values(i) * values(i); }, result);
  return result;
}

}  // namespace squall::lesson
