#pragma once

#include <storm/parcels/parcels.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::storm {

/// Collective. The totals that the scheme conserves, under the names that checkpoints use.
NamedTotals conserved_totals(const Solver& solver);

/// Relative changes of the totals.
struct Drifts {
  double mass;
  double water;
};

/// Those that rounding can explain after so many steps.
Drifts allowed_drifts(const Problem& problem, double steps);

/// Collective. Adds the metrics of the state, and the checks of its mass and its water.
void judge_totals(const Solver& solver, const NamedTotals& at_start, Result& result);

/// Collective. Adds the checks of the parcels, and how evenly the ranks share them.
void judge_parcels(const Parcels& parcels, Result& result);

/// Collective. Compares the run with the values that are published for its case, if they apply.
void judge_by_literature(const Solver& solver, bool is_branch, Result& result);

/// Collective. Compares it with the exact wave.
void judge_wave(const Solver& solver, bool is_branch, Result& result);

}  // namespace squall::storm
