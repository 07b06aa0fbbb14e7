#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// A value for each level k and column i. Neighbouring columns lie next to each other.
using Slab = Kokkos::View<double**, Kokkos::LayoutRight>;

/// In each column, row k says: below w(k - 1) + here w(k) + above w(k + 1) = right.
/// The lowest row has no `below`, and the highest no `above`.
struct Equations {
  Slab below, here, above, right;
};

/// Solves for w in all columns, in one kernel. `ratio` is room for the forward sweep's results.
inline void solve_columns(const Equations& e, const Slab& ratio, const Slab& w) {
  const int levels = w.extent_int(0);
  Kokkos::parallel_for(
      "lesson::columns", w.extent(1), KOKKOS_LAMBDA(int i) {
        ratio(0, i) = e.above(0, i) / e.here(0, i);
        w(0, i) = e.right(0, i) / e.here(0, i);
        for (int k = 1; k < levels; ++k) {
          const double pivot = e.here(k, i) - e.below(k, i) * ratio(k - 1, i);
          ratio(k, i) = e.above(k, i) / pivot;
          w(k, i) = (e.right(k, i) - e.below(k, i) * w(k - 1, i)) / pivot;
        }
        for (int k = levels - 2; k >= 0; --k) w(k, i) -= ratio(k, i) * w(k + 1, i);
      });
}

}  // namespace squall::lesson
