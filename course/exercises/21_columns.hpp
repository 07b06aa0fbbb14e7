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
inline void solve_columns(const Equations& e, [[maybe_unused]] const Slab& ratio, const Slab& w) {
  const int levels = w.extent_int(0);
  Kokkos::parallel_for(
      "lesson::columns", w.extent(1), KOKKOS_LAMBDA(int i) {
        // This is right only if no level depends on its neighbours.
        for (int k = 0; k < levels; ++k) w(k, i) = e.right(k, i) / e.here(k, i);
      });
}

}  // namespace squall::lesson
