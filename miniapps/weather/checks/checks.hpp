#pragma once

#include <weather/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::weather {

/// Collective. The totals whose change the checks report, under the names that checkpoints use.
NamedTotals conserved_totals(const Solver& solver);

/// Why the published values of a benchmark do not apply to a run of this problem that ends at
/// `time`, or an empty string.
std::string obstacle_to_benchmark(const std::string& benchmark, const Problem& problem,
                                  double time);

/// Collective. Adds the physical metrics and the checks of the solver's state to the result of
/// simulate(). Checks of the final state are skipped unless the run has finished.
void judge_state(const Problem& problem, const std::string& benchmark, const Solver& solver,
                 const NamedTotals& initial, Result& result);

}  // namespace squall::weather
