#include <storm/checks/checks.hpp>

namespace squall::storm {

Lineage Lineage::from(const Settings& carried) {
  const auto total = [&](const char* name) { return carried.real(name, 0, -1e300, 1e300); };
  return {{total("initial-mass-departure"), total("initial-water")},
          false,
          carried.string("stepped-by")};
}

Fields Lineage::to_carry() const {
  return {{"initial-mass-departure", initial.mass_departure},
          {"initial-water", initial.water},
          {"stepped-by", kernels}};
}

void judge_totals(const Solver& solver, const Lineage& lineage, Result& result) {
  const Problem& p = solver.problem();
  const Totals now = solver.totals();
  const Totals& initial = lineage.initial;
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
        extremes_of(solver.grid(), *solver.state()[rain_on_ground], solver.instance()).max}});
  result.checks.push_back(Check::at_most("mass", d_mass, 1e-13));
  result.checks.push_back(solver.is_moist() ? Check::at_most("water", d_water, 1e-12)
                                            : Check::skipped("water", "the air is dry"));
}

}  // namespace squall::storm
