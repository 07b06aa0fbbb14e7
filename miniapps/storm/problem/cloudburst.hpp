#pragma once

#include <storm/problem/cases.hpp>
#include <storm/problem/time_step.hpp>

#include <cmath>

namespace squall::storm {

/// The supercell's air on columns of 1 km, with a chilled layer in which cloud and rain form at
/// once in every column, and a warm bubble as wide as the domain. Stored digests depend on it.
inline Problem cloudburst(std::int64_t nx, std::int64_t ny, std::int64_t nz = 40) {
  Problem p = standard_case("supercell");
  p.nx = nx;
  p.ny = ny;
  p.nz = nz;
  p.length = 1000 * static_cast<double>(nx);
  p.width = 1000 * static_cast<double>(ny);
  p.bubbles = {{-10, 0, 1400, INFINITY, 1400, 0, INFINITY},
               {3, 0.4 * p.length, 2400, 0.7 * p.length, 2400, 0.55 * p.width, 0.7 * p.width}};
  p.dt = 4;
  p.sound_steps = fewest_sound_steps;
  return p;
}

/// The same with ice and turbulence in single precision. A second chilled layer, higher up, gives
/// every column all six classes of water. Stored digests depend on it too.
inline Problem icestorm(std::int64_t nx, std::int64_t ny, std::int64_t nz = 40) {
  Problem p = cloudburst(nx, ny, nz);
  p.bubbles.push_back({-22, 0, 6000, INFINITY, 5000, 0, INFINITY});
  p.microphysics = "ice";
  p.is_turbulent = true;
  p.is_single = true;
  return p;
}

}  // namespace squall::storm
