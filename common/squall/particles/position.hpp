#pragma once

#include <squall/grid/grid.hpp>
#include <squall/launch/bounds.hpp>

namespace squall {

/// A point in metres from a grid's corner, with a coordinate for each axis, slowest first. Those of
/// the axes that the grid lacks are 0.
using Position = Kokkos::Array<double, Grid::most_dimensions>;

}  // namespace squall
