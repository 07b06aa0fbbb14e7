#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Set `out` to the second difference of `in`, with one kernel and no temporary.
inline void second_difference(const Array<const double*>& in, const Array<double*>& out) {
  parallel_for(
      "lesson::bend", out.size(),
      KOKKOS_LAMBDA(Index i) { out(i) = (in(i + 2) - in(i + 1)) - (in(i + 1) - in(i)); });
}

}  // namespace squall::lesson
