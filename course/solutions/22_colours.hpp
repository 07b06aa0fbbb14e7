#pragma once

#include <Kokkos_Core.hpp>

#include <set>
#include <vector>

namespace squall::lesson {

/// Give each row the lowest colour, from 0 up, that none of its earlier neighbours has.
inline std::vector<int> colour_rows(const std::vector<std::vector<int>>& neighbours) {
  std::vector<int> colours(neighbours.size());
  for (int row = 0; row < std::ssize(colours); ++row) {
    std::set<int> taken;
    for (const int other : neighbours[row]) {
      if (other < row) taken.insert(colours[other]);
    }
    for (int& colour = colours[row]; taken.contains(colour);) ++colour;
  }
  return colours;
}

/// One sweep of Gauss-Seidel, through the colours from 0 to count - 1. The matrix has -1 for each
/// of a row's neighbours, and one more than their number on its diagonal.
inline void sweep(const Kokkos::View<const int*>& starts, const Kokkos::View<const int*>& columns,
                  const Kokkos::View<const int*>& colours, int count,
                  const Kokkos::View<const double*>& b, const Kokkos::View<double*>& x) {
  for (int colour = 0; colour < count; ++colour) {
    Kokkos::parallel_for(
        "lesson::relax", x.size(), KOKKOS_LAMBDA(int i) {
          if (colours(i) != colour) return;
          double sum = b(i);
          for (int n = starts(i); n < starts(i + 1); ++n) sum += x(columns(n));
          x(i) = sum / (starts(i + 1) - starts(i) + 1);
        });
  }
}

}  // namespace squall::lesson
