#pragma once

// Rows that lie on few diagonals, as those of a stencil do. A slice is 32 consecutive rows, one in
// each lane. In each step the lanes multiply consecutive entries of x, so no column is stored.

#include <squall/sparse/detail/tuned/device_rows.hpp>

namespace squall::sparse {

inline constexpr int slice_lanes = 32;

struct alignas(8) Step {
  int base;             ///< the column of lane 0
  std::uint32_t lanes;  ///< a bit for each lane that has an entry; padding is never multiplied
};

struct alignas(16) Slice {
  Index first_step;
  int steps;
  int first_row;
};

struct Diagonals {
  PartedList<Slice> slices;
  Array<Step*> steps;
  Array<double*> values;  ///< 32 for each step
  Index entries = 0;
  std::vector<Interval> other_rows;  ///< those that it has left out

  /// Takes the slices that need fewer bytes this way. It takes none if they would leave other rows
  /// and have fewer than `least_entries`, which is how a caller prices a second launch.
  Diagonals(const Source& source, const RowsView& rows, Index least_entries);

  double bytes() const;
};

}  // namespace squall::sparse
