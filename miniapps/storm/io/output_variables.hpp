#pragma once

// The variables of an output file, and where their values come from.

#include <storm/solver/solver.hpp>

#include <squall/simulation/simulation.hpp>

namespace squall::storm {

/// The names of all the fields that an output can have, or of those that it has by default.
std::vector<std::string> field_names(bool only_usual = false);

/// The output of a solver, which must outlive it. It has the fields of these names.
OutputChoice output_of(const Solver& solver, const std::vector<std::string>& names);

}  // namespace squall::storm
