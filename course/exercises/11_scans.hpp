#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// Copy the positive values of `in` to the start of `out`, in their order, and return their number.
inline int keep_positive(const Kokkos::View<const double*>& in, const Kokkos::View<double*>& out) {
  int count = 0;
  const Kokkos::View<int> next("lesson::next");
  Kokkos::parallel_for(
      "lesson::keep", in.size(), KOKKOS_LAMBDA(int i) {
        if (in(i) > 0) out(Kokkos::atomic_fetch_add(&next(), 1)) = in(i);
      });
  Kokkos::deep_copy(count, next);
  return count;
}

}  // namespace squall::lesson
