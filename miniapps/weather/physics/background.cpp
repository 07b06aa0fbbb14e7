#include <weather/background.hpp>

#include <squall/math/portable.hpp>

namespace squall::weather {

Background background_at(const Problem& problem, double z) {
  const double surface = problem.theta;
  const double n2 = problem.buoyancy_frequency * problem.buoyancy_frequency;
  const double theta = n2 > 0 ? surface * portable::exp(n2 * z / gravity) : surface;
  const double exner = n2 > 0
                           ? 1 - gravity * gravity * (theta - surface) / (surface * cp * n2 * theta)
                           : 1 - gravity * z / (surface * cp);
  if (exner <= 0) return {theta, exner, 0, 0};
  const double pressure = p0 * portable::pow(exner, cp / rd);
  return {theta, exner, pressure, portable::pow(pressure / c0, 1 / gamma) / theta};
}

bool reaches_only_air(const Problem& problem) {
  return background_at(problem, problem.height + stage_reach * problem.dz()).pressure > 0;
}

}  // namespace squall::weather
