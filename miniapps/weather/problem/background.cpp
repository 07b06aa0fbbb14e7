#include <weather/problem/background.hpp>

#include <squall/math/portable.hpp>

namespace squall::weather {
namespace {

Background balanced_air(double theta, double exner, double wind) {
  if (exner <= 0) return {theta, exner, 0, 0, wind};
  const double pressure = p0 * portable::pow(exner, cp / rd);
  return {theta, exner, pressure, portable::pow(pressure / c0, 1 / gamma) / theta, wind};
}

}  // namespace

Background background_at(const Problem& problem, double z) {
  if (!problem.sounding.empty()) {
    const Sounding::Level level = problem.sounding.at(z);
    return balanced_air(level.theta, problem.sounding.exner_at(z), level.wind + problem.wind);
  }
  const double surface = problem.theta;
  const double n2 = problem.buoyancy_frequency * problem.buoyancy_frequency;
  const double theta = n2 > 0 ? surface * portable::exp(n2 * z / gravity) : surface;
  const double exner = n2 > 0
                           ? 1 - gravity * gravity * (theta - surface) / (surface * cp * n2 * theta)
                           : 1 - gravity * z / (surface * cp);
  return balanced_air(theta, exner, problem.wind);
}

bool reaches_only_air(const Problem& problem) {
  return background_at(problem, problem.height + problem.reach() * problem.dz()).pressure > 0;
}

}  // namespace squall::weather
