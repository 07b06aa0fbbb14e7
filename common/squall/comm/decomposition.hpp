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

/// Whether the two ends of an axis are joined.
enum class Boundary : std::uint8_t { periodic, closed };

/// One axis of a whole grid.
struct GridAxis {
  std::int64_t cells;
  Boundary boundary;
};

/// One rank's place along one axis of a grid.
struct AxisSplit {
  static constexpr int no_rank = -1;

  std::int64_t total = 0;  ///< cells over all ranks
  int parts = 1;
  Interval own;
  int before = no_rank;  ///< the neighbours, or no_rank at the end of a closed axis
  int after = no_rank;

  constexpr std::int64_t smallest_part() const { return total / parts; }

  // Whether the neighbour on that side is another rank. A periodic axis in one part is its own.
  constexpr bool has_rank_before() const { return parts > 1 && before != no_rank; }
  constexpr bool has_rank_after() const { return parts > 1 && after != no_rank; }
};

/// One rank's block of a grid in two dimensions. Consecutive ranks are neighbours in x.
struct Decomposition {
  AxisSplit x;
  AxisSplit z;
};

/// Takes the arrangement of `ranks` blocks with the shortest cuts. Throws if none leaves each block
/// `least_cells` in both directions.
Decomposition decompose(GridAxis x, GridAxis z, int ranks, int rank, int least_cells);

[[deprecated("give each axis as a GridAxis, with its boundary")]] inline Decomposition decompose(
    std::int64_t nx, std::int64_t nz, int ranks, int rank, int least_cells) {
  return decompose({nx, Boundary::periodic}, {nz, Boundary::closed}, ranks, rank, least_cells);
}

}  // namespace squall
