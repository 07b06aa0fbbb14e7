#pragma once

#include <algorithm>
#include <cstdint>

namespace squall {

/// A run of consecutive indices.
struct Interval {
  std::int64_t first = 0;
  std::int64_t size = 0;

  constexpr std::int64_t end() const { return first + size; }
};

/// Part `part` of `total` items cut into `parts` runs whose sizes differ by at most one.
constexpr Interval share_of(std::int64_t total, std::int64_t parts, std::int64_t part) {
  return {total / parts * part + std::min(part, total % parts),
          total / parts + (part < total % parts ? 1 : 0)};
}

/// One rank's place along one axis of a grid.
struct AxisSplit {
  static constexpr int no_rank = -1;

  std::int64_t total = 0;  ///< cells over all ranks
  int parts = 1;
  Interval own;
  int before = no_rank;  ///< the neighbours, or no_rank at a wall
  int after = no_rank;

  constexpr std::int64_t smallest_part() const { return total / parts; }
};

/// One rank's block of a grid that is periodic in x and has walls in z.
struct Decomposition {
  AxisSplit x;
  AxisSplit z;
};

/// Takes the arrangement of `ranks` blocks with the shortest cuts. Throws if none leaves each block
/// `least_cells` in both directions.
Decomposition decompose(std::int64_t nx, std::int64_t nz, int ranks, int rank, int least_cells);

}  // namespace squall
