#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// Copy the positive values of `in` to the start of `out`, in their order, and return their number.
inline int keep_positive(const Kokkos::View<const double*>& in, const Kokkos::View<double*>& out) {
  int count = 0;
  Kokkos::parallel_scan(
      "lesson::keep", in.size(),
      KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        if (in(i) <= 0) return;
        if (is_final) out(before) = in(i);
        ++before;
      },
      count);
  return count;
}

}  // namespace squall::lesson
