#include <squall/comm/decomposition.hpp>

#include <squall/runtime/error.hpp>

namespace squall {
namespace {

/// The number of places at which messages cross an axis that is cut into `parts`.
int cuts(GridAxis axis, int parts) {
  return axis.boundary == Boundary::periodic && parts > 1 ? parts : parts - 1;
}

/// `stride` is the difference in rank between neighbours along this axis.
AxisSplit split(GridAxis axis, int parts, int rank, int stride) {
  const int part = rank / stride % parts;
  const auto neighbour = [&](int other) {
    if (axis.boundary == Boundary::closed && (other < 0 || other == parts))
      return int{AxisSplit::no_rank};
    return rank + ((other + parts) % parts - part) * stride;
  };
  return {axis.cells, parts, share_of(axis.cells, parts, part), neighbour(part - 1),
          neighbour(part + 1)};
}

}  // namespace

Decomposition decompose(GridAxis x, GridAxis z, int ranks, int rank, int least_cells) {
  int across = 0;
  std::int64_t shortest = 0;
  for (int px = 1; px <= ranks; ++px) {
    const int pz = ranks / px;
    if (px * pz != ranks || x.cells / px < least_cells || z.cells / pz < least_cells) continue;
    const std::int64_t length = cuts(x, px) * z.cells + cuts(z, pz) * x.cells;
    if (across > 0 && length >= shortest) continue;
    across = px;
    shortest = length;
  }
  require(across > 0, "the grid of ", x.cells, " x ", z.cells, " cells is too small for ", ranks,
          ranks == 1 ? " rank" : " ranks", ": each needs a block of at least ", least_cells, " x ",
          least_cells);
  return {split(x, across, rank, 1), split(z, ranks / across, rank, across)};
}

}  // namespace squall
