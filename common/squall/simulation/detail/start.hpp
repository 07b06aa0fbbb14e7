#pragma once

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// Collective. Loads the state of a restart, a branch or an initial file, if there is one. Throws
/// if a checkpoint is of another problem, or lies past the end of the plan.
Setup begin_run(const Simulation& simulation, const RunPlan& plan);

}  // namespace squall::detail
