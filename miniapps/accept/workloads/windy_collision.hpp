#pragma once

#include <weather/problem.hpp>

namespace squall::accept {

/// Wind over the collision case, so that every cell changes in every step.
inline weather::Problem windy_collision(std::int64_t nx, std::int64_t nz) {
  weather::Problem problem = weather::standard_case("collision");
  problem.nx = nx;
  problem.nz = nz;
  problem.wind = 10;
  return problem;
}

}  // namespace squall::accept
