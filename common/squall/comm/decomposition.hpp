#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace squall {

/// A run of consecutive indices.
struct Interval {
  std::int64_t first = 0;
  std::int64_t size = 0;

  /// The first index after it.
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
  int ghosts = 0;           ///< the cells that a field has beyond each end of a block
  bool keep_whole = false;  ///< whether every rank must have all of it, as for a solve along it
  double length = 0;        ///< in metres; the cells are 1 m wide if it is 0
  std::string name{};       ///< in files; the fastest axis is x, and the others y and z, if empty
  int parts = 0;            ///< into which it must be cut; any number if it is 0
  bool may_leave_ranks_empty = false;  ///< as a list of things may, but not an axis with neighbours
};

/// One rank's place along one axis of a grid.
struct AxisSplit {
  /// In place of a neighbour that does not exist.
  static constexpr int no_rank = -1;

  std::int64_t total = 0;  ///< cells over all ranks
  int parts = 1;
  Interval own;
  int before = no_rank;  ///< the neighbours, or no_rank at the end of a closed axis
  int after = no_rank;
  bool loops_back = false;  ///< as in Communicator

  /// The cells of the thinnest block along this axis.
  constexpr std::int64_t smallest_part() const { return total / parts; }

  // Whether the neighbour on that side is reached by messages. A periodic axis in one part is its
  // own neighbour, and needs none unless it loops back.
  constexpr bool has_rank_before() const { return (parts > 1 || loops_back) && before != no_rank; }
  constexpr bool has_rank_after() const { return (parts > 1 || loops_back) && after != no_rank; }
};

/// This rank's place along each axis, in the arrangement of `ranks` blocks that has the smallest
/// cuts. The axes come slowest first, and consecutive ranks are neighbours along the last. Throws
/// if no arrangement leaves each block as thick as the ghosts, along each axis that it cuts.
std::vector<AxisSplit> decompose(const std::vector<GridAxis>& axes, int ranks, int rank);

}  // namespace squall
