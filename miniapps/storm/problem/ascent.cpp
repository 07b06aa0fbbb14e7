#include <storm/problem/ascent.hpp>

#include <storm/problem/cases.hpp>
#include <storm/problem/thermodynamics.hpp>

#include <cmath>

namespace squall::storm {

void follow_parcel(const Background& air, int first, double kelvin, int direction,
                   const std::function<void(double, bool)>& visit) {
  double theta = air[first].theta + kelvin;
  double qv = air[first].qv;
  for (int k = first; k >= 0 && k < std::ssize(air); k += direction) {
    const Layer& around = air[k];
    for (int round = 0; round < 4 && qv > 0 && theta * around.exner > 100; ++round) {
      const double temperature = theta * around.exner;
      const double qs = saturation(temperature, around.pressure);
      const double slope = qs * Condensation().slope / ((temperature - 36) * (temperature - 36));
      const double condensed = std::max(qv - qs, 0.0) / (1 + slope * lv / cp);
      qv -= condensed;
      theta += lv * condensed / (cp * around.exner);
    }
    visit(theta * (1 + 0.61 * qv) / (around.theta * (1 + 0.61 * around.qv)) - 1,
          qv < air[first].qv);
  }
}

Indices indices_of(Problem problem) {
  constexpr double shear_depth = 6000;
  const double top = problem.sounding.empty() ? HUGE_VAL : problem.sounding.levels().back().z;
  problem.height = std::min(top, 20000.0);
  problem.nz = 1000;
  const Background air = background_of(problem);
  Indices indices{};
  // The energy counts from the level of free convection up to the highest buoyant layer.
  std::optional<double> at_free_convection;
  double energy = 0;
  double held_back = 0;
  follow_parcel(air, 0, 0, 1, [&](double lighter, bool is_saturated) {
    const double gain = gravity * lighter * problem.spacing(along_z);
    if (!at_free_convection && is_saturated && gain > 0) at_free_convection = energy;
    energy += gain;
    if (!at_free_convection) held_back += std::min(gain, 0.0);
    if (at_free_convection) indices.cape = std::max(indices.cape, energy - *at_free_convection);
  });
  if (at_free_convection) indices.inhibition = held_back;
  if (top >= shear_depth) {
    const Air low = air_at(problem, 0);
    const Air high = air_at(problem, shear_depth);
    indices.shear = std::sqrt(std::pow(high.u - low.u, 2) + std::pow(high.v - low.v, 2));
  }
  return indices;
}

}  // namespace squall::storm
