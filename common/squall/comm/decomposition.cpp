#include <squall/comm/decomposition.hpp>

#include <squall/runtime/error.hpp>

#include <cmath>

namespace squall {
namespace {

/// The number of places at which messages cross an axis that is cut into `parts`.
int cuts(const GridAxis& axis, int parts) {
  return axis.boundary == Boundary::periodic && parts > 1 ? parts : parts - 1;
}

/// `stride` is the difference in rank between neighbours along this axis.
AxisSplit split(const GridAxis& axis, int parts, int rank, int stride) {
  const int part = rank / stride % parts;
  const auto neighbour = [&](int other) {
    if (axis.boundary == Boundary::closed && (other < 0 || other == parts))
      return int{AxisSplit::no_rank};
    return rank + ((other + parts) % parts - part) * stride;
  };
  return {axis.cells, parts, share_of(axis.cells, parts, part), neighbour(part - 1),
          neighbour(part + 1)};
}

std::int64_t thinnest_block(const GridAxis& axis) {
  if (axis.may_leave_ranks_empty) return 0;
  return axis.keep_whole ? axis.cells : std::max(axis.ghosts, 1);
}

/// The parts along each axis, and the cells that lie on a cut.
struct Arrangement {
  std::vector<int> parts;
  double area = HUGE_VAL;
};

/// Tries every way to share `ranks` among the first `count` axes.
void arrange(const std::vector<GridAxis>& axes, std::size_t count, int ranks, Arrangement trial,
             Arrangement& best) {
  if (count == 0) {
    if (ranks == 1 && trial.area < best.area) best = trial;
    return;
  }
  const GridAxis& axis = axes[count - 1];
  double section = 1;
  for (const GridAxis& other : axes)
    section *= &other == &axis ? 1 : static_cast<double>(other.cells);
  const double before = trial.area;
  const std::int64_t most =
      axis.may_leave_ranks_empty ? ranks : std::clamp<std::int64_t>(axis.cells, 1, ranks);
  for (int parts = count == 1 ? ranks : 1; parts <= most; ++parts) {
    if (ranks % parts != 0 || (parts > 1 && axis.cells / parts < thinnest_block(axis))) continue;
    if (axis.parts > 0 && parts != axis.parts) continue;
    trial.parts[count - 1] = parts;
    trial.area = before + cuts(axis, parts) * section;
    arrange(axes, count - 1, ranks / parts, trial, best);
  }
}

[[noreturn]] void refuse(const std::vector<GridAxis>& axes, int ranks) {
  std::string whole;
  std::string block;
  for (const GridAxis& axis : axes) {
    const char* const times = whole.empty() ? "" : " x ";
    whole = text(axis.cells, times, whole);
    block = text(thinnest_block(axis), times, block);
  }
  fail("the grid of ", whole, " cells is too small for ", ranks, ranks == 1 ? " rank" : " ranks",
       ": each needs a block of at least ", block);
}

}  // namespace

std::vector<AxisSplit> decompose(const std::vector<GridAxis>& axes, int ranks, int rank) {
  Arrangement best;
  arrange(axes, axes.size(), ranks, {std::vector(axes.size(), 1), 0}, best);
  if (best.parts.empty()) refuse(axes, ranks);
  std::vector<AxisSplit> splits(axes.size());
  int stride = 1;
  for (std::size_t d = axes.size(); d-- > 0; stride *= best.parts[d])
    splits[d] = split(axes[d], best.parts[d], rank, stride);
  return splits;
}

}  // namespace squall
