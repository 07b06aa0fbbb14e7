#pragma once

#include <squall/simulation/simulation.hpp>

namespace squall::detail {

/// Gives a simulation the usual title, output and hooks, wherever it has none of its own. These
/// refer to it, so it must then stay where it is. Its output keeps only the fields of the plan.
/// Throws if it lacks something that has no default.
void fill_in_defaults(Simulation& simulation, const RunPlan& plan, const ExecInstance& instance);

}  // namespace squall::detail
