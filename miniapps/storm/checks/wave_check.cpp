#include <storm/checks/checks.hpp>

#include <storm/problem/cases.hpp>

#include <cmath>
#include <numbers>

namespace squall::storm {
namespace {

/// Well above the largest error that a right solver has. docs/storm-accuracy.md explains the
/// terms.
double limit_of(const Solver& solver, double time) {
  constexpr double turn = 2 * std::numbers::pi;
  const Problem& p = solver.problem();
  const Layer& ground = solver.background()[0];
  const double scale_height = rd * wave_temperature / gravity;
  double frequency = gravity / std::sqrt(cp * wave_temperature);  // at the most
  double coarseness = std::pow(turn / 2 / static_cast<double>(p.nz), 2) +
                      std::pow(p.spacing(along_z) / scale_height, 2);
  for (const auto& [axis, wind] : {std::pair{along_x, ground.u}, {along_y, ground.v}}) {
    if (!p.spans(axis)) continue;
    coarseness += std::pow(turn / static_cast<double>(p.cells(axis)), 2);
    frequency += turn * std::abs(wind) / p.extent(axis);
  }
  const double nonlinear = p.is_single ? 1e-2 : 1e-3;  // and the rounding of floats
  return 0.1 * (coarseness + frequency * p.dt / p.sound_steps + nonlinear) * (1 + frequency * time);
}

}  // namespace

void judge_wave(const Solver& solver, bool is_branch, Result& result) {
  const Problem& p = solver.problem();
  if (!p.bubbles.empty() || p.noise > 0 || p.viscosity > 0 || p.damping > 0 || is_branch) {
    result.checks.push_back(Check::skipped("wave", "these settings disturb the wave"));
    return;
  }
  const double time = result.metric("time");
  const double limit = limit_of(solver, time);
  for (const auto& [name, variable] : {std::pair{"error_dens", rho}, {"error_wmom", rho_w}}) {
    const double error = solver.wave_error(variable, time);
    result.metrics.emplace_back(name, error);
    result.checks.push_back(limit > 0.5
                                ? Check::skipped(name, "the grid is too coarse for this run")
                                : Check::at_most(name, error, limit));
  }
  // It has no limit, since a wave in a narrow domain hardly changes Theta.
  result.metrics.emplace_back("error_rhot", solver.wave_error(rho_theta, time));
}

}  // namespace squall::storm
