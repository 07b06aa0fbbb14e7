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
      "lesson::deposit", cells.size(), KOKKOS_LAMBDA(int n) {
        const auto amount = static_cast<std::int64_t>(Kokkos::round(masses(n) / unit));
        Kokkos::atomic_add(&totals(cells(n)), amount);
      });
}

/// Fill `order` with the numbers of the particles: first those in cell 0, then those in cell 1, and
/// so on. Within a cell, any order will do.
inline void sort_by_cell(const Kokkos::View<const int*>& cells, int cell_count,
                         const Kokkos::View<int*>& order) {
  const Kokkos::View<int*> next("lesson::next", cell_count);
  Kokkos::parallel_for(
      "lesson::count", cells.size(), KOKKOS_LAMBDA(int n) { Kokkos::atomic_inc(&next(cells(n))); });
  Kokkos::parallel_scan(
      "lesson::starts", cell_count, KOKKOS_LAMBDA(int cell, int& before, bool is_final) {
        const int count = next(cell);
        if (is_final) next(cell) = before;
        before += count;
      });
  Kokkos::parallel_for(
      "lesson::place", cells.size(),
      KOKKOS_LAMBDA(int n) { order(Kokkos::atomic_fetch_inc(&next(cells(n)))) = n; });
}

}  // namespace squall::lesson
