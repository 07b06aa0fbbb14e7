#pragma once

// The variables of an output file, and where their values come from.

#include <storm/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::storm {

/// The names of all the fields that its output can have.
std::vector<std::string> field_names(const Problem& problem);

/// The output of a solver, which must outlive it.
OutputChoice output_of(const Solver& solver);

}  // namespace squall::storm
