#pragma once

#include <squall/particles/position.hpp>

namespace squall::detail {

/// Finds the cell and the rank of a position. An axis that the grid lacks has one cell.
class Cells {
public:
  static constexpr int axes = Grid::most_dimensions;

  explicit Cells(const Grid& grid) {
    int rank_stride = 1;
    for (int d = grid.dimensions() - 1; d >= 0; --d) {
      const AxisSplit& split = grid.split(d);
      axes_[d] = {
          grid.axis(d).length, 1 / grid.spacing(d), static_cast<double>(split.total - 1),
          split.total,         split.own.first,     split.own.size,
          split.parts,         rank_stride,         grid.axis(d).boundary == Boundary::periodic};
      rank_stride *= split.parts;
    }
  }

  /// Of this rank's block.
  KOKKOS_FUNCTION Index count() const { return axes_[0].size * axes_[1].size * axes_[2].size; }

  /// Brings a position into the domain. Returns whether it has crossed a periodic end.
  KOKKOS_FORCEINLINE_FUNCTION bool bring_in(Position& x) const {
    bool has_wrapped = false;
    SQUALL_UNROLL
    for (int d = 0; d < axes; ++d) {
      const double length = axes_[d].length;
      if (x[d] >= 0 && x[d] < length) continue;
      if (!axes_[d].is_periodic) {
        x[d] = x[d] > 0 ? length : 0;
        continue;
      }
      const double inside = Kokkos::fma(-length, Kokkos::floor(x[d] / length), x[d]);
      x[d] = inside >= 0 && inside < length ? inside : 0;  // Rounding can leave it on the far end.
      has_wrapped = true;
    }
    return has_wrapped;
  }

  /// For a position in the domain: its cell in the block, in row-major order, or -1.
  KOKKOS_FORCEINLINE_FUNCTION Index own_cell(const Position& x) const {
    Index cell = 0;
    bool is_own = true;
    SQUALL_UNROLL
    for (int d = 0; d < axes; ++d) {
      const Index n = along(d, x[d]) - axes_[d].first;
      is_own &= static_cast<std::uint64_t>(n) < static_cast<std::uint64_t>(axes_[d].size);
      cell = cell * axes_[d].size + n;
    }
    return is_own ? cell : -1;
  }

  KOKKOS_FUNCTION int owner(const Position& x) const {
    int rank = 0;
    SQUALL_UNROLL
    for (int d = 0; d < axes; ++d) {
      const Axis& axis = axes_[d];
      rank +=
          axis.rank_stride * static_cast<int>(part_with(along(d, x[d]), axis.total, axis.parts));
    }
    return rank;
  }

  /// The part whose share_of() holds an item.
  KOKKOS_FUNCTION static Index part_with(Index item, Index total, Index parts) {
    const Index small = total / parts;
    const Index in_large = total % parts * (small + 1);
    return item < in_large ? item / (small + 1) : total % parts + (item - in_large) / small;
  }

private:
  struct Axis {
    double length = 1;
    double per_spacing = 1;
    double last = 0;
    Index total = 1;
    Index first = 0;
    Index size = 1;
    int parts = 1;
    int rank_stride = 0;
    bool is_periodic = false;
  };

  KOKKOS_FORCEINLINE_FUNCTION Index along(int d, double x) const {
    const double cells = x * axes_[d].per_spacing;
    return static_cast<Index>(cells < axes_[d].last ? cells : axes_[d].last);
  }

  Axis axes_[axes];
};

}  // namespace squall::detail
