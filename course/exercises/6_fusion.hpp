#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Set `out` to the second difference of `in`, with one kernel and no temporary.
inline void second_difference(const Array<const double*>& in, const Array<double*>& out) {
  const Array<double*> slope(uninitialized("lesson::slope"), in.size() - 1);
  parallel_for(
      "lesson::slope", slope.size(), KOKKOS_LAMBDA(Index i) { slope(i) = in(i + 1) - in(i); });
  parallel_for(
      "lesson::bend", out.size(), KOKKOS_LAMBDA(Index i) { out(i) = slope(i + 1) - slope(i); });
}

}  // namespace squall::lesson
