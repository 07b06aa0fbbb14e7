#include <storm/checks/checks.hpp>

namespace squall::storm {

NamedTotals conserved_totals(const Solver& solver) {
  const Totals totals = solver.totals();
  return {{"initial-mass-departure", totals.mass_departure}, {"initial-water", totals.water}};
}

void judge_totals(const Solver& solver, const NamedTotals& at_start, Result& result) {
  const Problem& p = solver.problem();
  const Totals now = solver.totals();
  const Totals initial{at_start.at("initial-mass-departure"), at_start.at("initial-water")};
  const double d_mass = (now.mass_departure - initial.mass_departure) /
                        (solver.background_mass() + initial.mass_departure);
  const double d_water =
      solver.is_moist() ? (now.water - initial.water) / initial.water : now.water;
  const Extremes w = solver.extremes(Quantity::w_on_face);
  const Extremes theta = solver.extremes(Quantity::theta);
  const double fallen = solver.rain();
  result.metrics.insert(
      result.metrics.end(),
      {{"d_mass", d_mass},
       {"d_water", d_water},
       {"w_min", w.min},
       {"w_max", w.max},
       {"theta_min", theta.min},
       {"theta_max", theta.max},
       {"qc_max", solver.extremes(Quantity::qc).max},
       {"qr_max", solver.extremes(Quantity::qr).max},
       {"rain_kg", fallen},
       {"rain_mean_mm", fallen / (p.length * p.width)},
       {"rain_max_mm",
        extremes_of(solver.grid(), solver.water_on_ground(), solver.instance()).max}});
  result.checks.push_back(Check::at_most("mass", d_mass, 1e-13));
  result.checks.push_back(solver.is_moist() ? Check::at_most("water", d_water, 1e-12)
                                            : Check::skipped("water", "the air is dry"));
}

}  // namespace squall::storm
