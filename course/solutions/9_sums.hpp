#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Return a sum whose bits do not depend on the order of the values.
inline double steady_sum(const Array<const double*>& values) {
  ReproducibleSum sum{};
  parallel_reduce(
      "lesson::sum", values.size(),
      KOKKOS_LAMBDA(Index i, ReproducibleSum & partial) { partial.add(values(i)); }, sum);
  return sum.value();
}

}  // namespace squall::lesson
