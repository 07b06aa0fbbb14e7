#pragma once

#include <weather/problem/problem.hpp>

namespace squall::weather {

/// The undisturbed atmosphere at one height. It has the same bits on every machine.
struct Background {
  double theta;
  double exner;
  double pressure;
  double rho;
  double wind;  ///< that the air starts with
};

Background background_at(const Problem& problem, double z);

/// Whether the pressure is still positive at the highest ghost cell.
bool reaches_only_air(const Problem& problem);

}  // namespace squall::weather
