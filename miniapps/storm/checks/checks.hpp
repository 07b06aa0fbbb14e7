#pragma once

#include <storm/solver/solver.hpp>

#include <squall/app/cli/settings.hpp>

namespace squall::storm {

/// What a simulation's checks need to know of its past. Its checkpoints carry this on.
struct Lineage {
  Totals initial{};
  bool is_branch = false;
  std::string kernels{};  ///< that have taken its steps, or "several"

  static Lineage from(const Settings& carried);
  Fields to_carry() const;
};

/// Collective. Adds the metrics of the state, and the checks of its mass and its water.
void judge_totals(const Solver& solver, const Lineage& lineage, Result& result);

/// Collective. Compares the run with the values that are published for its case, if they apply.
void judge_by_literature(const Solver& solver, const Lineage& lineage, Result& result);

/// Collective. Compares it with the exact wave.
void judge_wave(const Solver& solver, const Lineage& lineage, Result& result);

}  // namespace squall::storm
