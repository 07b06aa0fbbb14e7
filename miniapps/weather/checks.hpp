#pragma once

#include <weather/lineage.hpp>
#include <weather/weather.hpp>

namespace squall::weather {

/// Why the published values of the config's benchmark do not apply to it, or an empty string.
std::string obstacle_to_benchmark(const Config& config);

/// Collective. Adds the digest, the physical metrics and the checks of the solver's state to
/// `result`. Checks of the final state are skipped unless the run has `finished`.
void judge_state(const Config& config, const Solver& solver, const Lineage& lineage, bool finished,
                 Result& result);

}  // namespace squall::weather
