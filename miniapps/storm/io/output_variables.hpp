#pragma once

// The variables of the output files, and where their values come from.

#include <storm/parcels/parcels.hpp>
#include <storm/solver/swaths.hpp>

#include <squall/simulation/time_loop_program.hpp>

namespace squall::storm {

/// A variable that is derived from the state.
struct OutputField {
  VariableInfo info;
  Quantity quantity;
  bool is_usual = true;
};

/// What its files can hold.
StoredContents stored_contents(const Problem& problem, bool has_parcels);

/// Those that a file of trajectories has for each parcel.
std::vector<OutputField> sampled_fields(const Problem& problem);

/// The output of a run, whose parts must outlive it. It may have no parcels.
OutputChoice output_of(const Solver& solver, const Swaths& swaths, const Parcels* parcels);

}  // namespace squall::storm
