#pragma once

#include <weather/solver/solver.hpp>

namespace squall::weather {

/// Collective. Adds the errors of the exact wave to `result`, at its metric `time`, and their
/// checks.
void judge_wave(const Problem& problem, const Solver& solver, Result& result);

}  // namespace squall::weather
