#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// Return the largest magnitude in `values`, with one parallel_reduce.
inline double largest_magnitude(const Kokkos::View<const double*>& values) {
  double result = 0;
  Kokkos::parallel_reduce(
      "lesson::largest", values.size(),
      KOKKOS_LAMBDA(int i, double& partial) {
        partial = Kokkos::max(partial, Kokkos::abs(values(i)));
      },
      Kokkos::Max<double>(result));
  return result;
}

}  // namespace squall::lesson
