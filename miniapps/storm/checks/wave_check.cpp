#include <storm/checks/checks.hpp>

#include <storm/problem/cases.hpp>

namespace squall::storm {
namespace {

struct Measure {
  const char* name;
  Variable variable;
  double usual;  ///< its largest value in the first minutes, on the case's own grid
};

constexpr std::array<Measure, 3> measures{
    {{"error_dens", rho, 0.01}, {"error_wmom", rho_w, 0.01}, {"error_rhot", rho_theta, 0.01}}};

Check check_error(const Measure& measure, double error, const Problem& p, double time) {
  return Check::at_most(measure.name, error, measure.usual * time * p.dt);
}

}  // namespace

void judge_wave(const Solver& solver, const Lineage& lineage, Result& result) {
  const Problem& p = solver.problem();
  const double time = result.metric("time");
  for (const Measure& measure : measures) {
    if (!p.bubbles.empty() || p.viscosity > 0 || p.damping > 0 || lineage.is_branch) {
      result.checks.push_back(Check::skipped(measure.name, "these settings disturb the wave"));
      continue;
    }
    const double error = solver.wave_error(measure.variable, time);
    result.metrics.emplace_back(measure.name, error);
    result.checks.push_back(check_error(measure, error, p, time));
  }
}

}  // namespace squall::storm
