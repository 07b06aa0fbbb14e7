#include <weather/checks/wave_check.hpp>

#include <weather/problem/exact_wave.hpp>

#include <array>

namespace squall::weather {
namespace {

struct Measure {
  const char* name;
  Variable variable;
  double usual;  ///< its largest value in the first minutes, with linear walls on 80 x 40 cells
};

constexpr std::array<Measure, 3> measures{
    {{"error_dens", rho, 0.0035}, {"error_wmom", rho_w, 0.004}, {"error_rhot", rho_theta, 0.018}}};

bool wave_is_exact(const Problem& p) {
  return p.sounding.empty() && p.bubbles.empty() && p.updraft == 0 && p.inflow == 0 &&
         p.viscosity == 0 &&
         std::abs(p.buoyancy_frequency / isothermal_frequency(p.theta) - 1) < 1e-9;
}

/// At least twice the error that a right solver has. docs/accuracy.md explains the terms.
double limit_of(const Measure& measure, const Problem& p, double time) {
  Problem usual = standard_case(p.name);
  usual.nz = std::min(p.nz, p.nx / 2);
  usual.nx = 2 * usual.nz;
  const double coarseness = 40 / static_cast<double>(usual.nz);
  const double damping =
      (p.hyperviscosity / p.dt() + p.damping_rate) / (usual.hyperviscosity / usual.dt());
  const double of_walls = p.walls == WallKind::copy ? 0.008 * coarseness : 0;
  constexpr double nonlinear = 5e-5;
  return 2 * (measure.usual * coarseness * coarseness + of_walls + nonlinear) *
         std::max(1.0, damping) * (1 + time / 600);
}

Check check_error(const Measure& measure, double error, const Problem& p, double time) {
  const Problem own = standard_case(p.name);
  if (p.single_precision)
    return Check::skipped(measure.name, "the wave is too weak for single precision");
  if (p.length != own.length || p.height != own.height || p.theta != own.theta ||
      std::abs(p.wind) > 3 * own.wind) {
    return Check::skipped(measure.name, "the limit is known only for the case's own atmosphere");
  }
  const double limit = limit_of(measure, p, time);
  if (limit > 0.5) return Check::skipped(measure.name, "the grid is too coarse for this run");
  return Check::at_most(measure.name, error, limit);
}

}  // namespace

void judge_wave(const Problem& problem, const Solver& solver, Result& result) {
  const double time = result.metric("time");
  for (const Measure& measure : measures) {
    if (!wave_is_exact(problem)) {
      result.checks.push_back(Check::skipped(measure.name, "these settings disturb the wave"));
      continue;
    }
    const double error = solver.wave_error(measure.variable, time);
    result.metrics.emplace_back(measure.name, error);
    result.checks.push_back(check_error(measure, error, problem, time));
  }
}

}  // namespace squall::weather
