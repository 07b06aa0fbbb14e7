#pragma once

// The variables of the output files, and where their values come from.

#include <storm/parcels/parcels.hpp>
#include <storm/solver/swaths.hpp>

namespace squall::storm {

/// A variable that is derived from the state.
struct OutputField {
  VariableInfo info;
  Quantity quantity;
  bool is_usual = true;
};

/// The names of all the fields that its output can have.
std::vector<std::string> field_names(const Problem& problem, bool has_parcels);

/// Those that a file of trajectories has for each parcel.
std::vector<OutputField> sampled_fields(const Problem& problem);

/// The output of a run, whose parts must outlive it. It may have no parcels.
OutputChoice output_of(const Solver& solver, const Swaths& swaths, const Parcels* parcels);

}  // namespace squall::storm
