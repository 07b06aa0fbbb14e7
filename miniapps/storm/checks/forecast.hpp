#pragma once

// What a run tells a modeller of its sounding, and of what has come of it. None of it is a check.

#include <storm/problem/ascent.hpp>
#include <storm/solver/solver.hpp>

#include <squall/app/report/console.hpp>
#include <squall/app/report/result.hpp>

namespace squall::storm {

std::string indices_text(const Indices& indices);

/// Adds the indices to a result that has the metrics of its state, and says so if a run that
/// should have had a storm by now has none.
void describe_storm(const Solver& solver, const Indices& indices, Result& result,
                    const Console& console);

}  // namespace squall::storm
