#pragma once

// The problem with which other programs load a machine.

#include <weather/problem/problem.hpp>

namespace squall::weather {

/// Wind over the collision case, so that every cell changes in every step.
inline Problem windy_collision(std::int64_t nx, std::int64_t nz) {
  Problem problem = standard_case("collision");
  problem.nx = nx;
  problem.nz = nz;
  problem.wind = 10;
  return problem;
}

/// The grid of `tile`, repeated along x. If the tile is wider than it is high, and there are as
/// many ranks as copies, then each rank's block is one copy. Given the same state in every copy,
/// each must end exactly as the tile does on its own.
inline Problem side_by_side(Problem tile, int copies) {
  tile.nx *= copies;
  tile.length *= copies;
  return tile;
}

}  // namespace squall::weather
