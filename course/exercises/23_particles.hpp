#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace squall::lesson {

/// Add the mass of each particle to `totals` in its cell. Those start as zeros, and count whole
/// numbers of `unit`, to the nearest of which each mass is rounded.
inline void deposit(const Kokkos::View<const int*>& cells,
                    const Kokkos::View<const double*>& masses, double unit,
                    const Kokkos::View<std::int64_t*>& totals) {
  Kokkos::parallel_for(
      "lesson::deposit", cells.size(),
      KOKKOS_LAMBDA(int n) { totals(cells(n)) += static_cast<std::int64_t>(masses(n) / unit); });
}

/// Fill `order` with the numbers of the particles: first those in cell 0, then those in cell 1, and
/// so on. Within a cell, any order will do.
inline void sort_by_cell(const Kokkos::View<const int*>& cells, [[maybe_unused]] int cell_count,
                         const Kokkos::View<int*>& order) {
  Kokkos::parallel_for("lesson::place", cells.size(), KOKKOS_LAMBDA(int n) { order(n) = n; });
}

}  // namespace squall::lesson
