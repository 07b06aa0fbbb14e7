#include <squall/grid/grid.hpp>

#include <cmath>

namespace squall {

Grid::Grid(Communicator comm, std::vector<GridAxis> axes)
    : comm_(std::move(comm)), axes_(std::move(axes)) {
  require(dimensions() >= 1 && dimensions() <= most_dimensions, "a grid has 1 to ", most_dimensions,
          " axes, and not ", dimensions());
  for (int d = 0; d < dimensions(); ++d) {
    GridAxis& axis = axes_[d];
    if (axis.name.empty()) axis.name = "xyz"[dimensions() - 1 - d];
    require(axis.cells >= 1 && axis.ghosts >= 0 && axis.length >= 0 && std::isfinite(axis.length),
            "the axis ", axis.name, " cannot have ", axis.cells, " cells, ", axis.ghosts,
            " ghosts and the length ", axis.length);
    if (axis.length == 0) axis.length = static_cast<double>(axis.cells);
  }
  require(cells() < 0x1p56, "a grid of ", cells(), " cells is too large");
  splits_ = decompose(axes_, comm_.size(), comm_.rank());
  for (AxisSplit& split : splits_) split.loops_back = comm_.loops_back();
}

double Grid::cells() const {
  double product = 1;
  for (const GridAxis& axis : axes_) product *= static_cast<double>(axis.cells);
  return product;
}

std::int64_t Grid::total(int d, int faces) const {
  if (d == 0 && faces == on_floor) return 1;
  return axis(d).cells + (is_on_faces(faces, d) && axis(d).boundary == Boundary::closed ? 1 : 0);
}

Interval Grid::own(int d, int faces) const {
  const Interval cells = split(d).own;
  if (d == 0 && faces == on_floor) return {0, cells.first == 0 ? 1 : 0};
  return {cells.first, cells.end() == axis(d).cells ? total(d, faces) - cells.first : cells.size};
}

}  // namespace squall
