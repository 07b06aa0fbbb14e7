#include <storm/checks/checks.hpp>

#include <limits>

namespace squall::storm {

NamedTotals conserved_totals(const Solver& solver) {
  const Totals totals = solver.totals();
  return {{"initial-mass-departure", totals.mass_departure}, {"initial-water", totals.water}};
}

Drifts allowed_drifts(const Problem& problem, double steps) {
  if (!problem.is_single) return {1e-13, 1e-12};
  // Where an increment is under the last bit of the vapour, rounding errs to one side step by step.
  const double water = std::numeric_limits<float>::epsilon() * (2 + steps / 8);
  return {water / 100, water};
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
  const std::vector<Species> species = species_of(p);
  for (int kind = rain + 1; kind < solver.species_count(); ++kind) {
    result.metrics.emplace_back(text(species[kind].name, "_max"),
                                solver.extremes(mixing_ratio_of(kind)).max);
    result.metrics.emplace_back(species[kind].total, solver.mass_of(kind));
  }
  const Drifts allowed = allowed_drifts(p, result.metric("time") / p.dt);
  result.checks.push_back(Check::at_most("mass", d_mass, allowed.mass));
  result.checks.push_back(solver.is_moist() ? Check::at_most("water", d_water, allowed.water)
                                            : Check::skipped("water", "the air is dry"));
}

void judge_parcels(const Parcels& parcels, Result& result) {
  const ParticleSet& set = parcels.set();
  result.metrics.emplace_back("parcels_on_fullest_rank", set.grid().comm().max(set.size()));
  std::ranges::copy(parcels.checks(), std::back_inserter(result.checks));
}

}  // namespace squall::storm
