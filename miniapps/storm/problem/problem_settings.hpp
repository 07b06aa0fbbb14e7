#pragma once

#include <storm/problem/problem.hpp>

#include <squall/app/cli/options.hpp>

namespace squall::storm {

std::vector<Option> problem_options();

/// Reads only the microphysics, the turbulence and the precision.
void read_numerics(const Settings& settings, Problem& problem);

/// Throws for a setting that is bad, that could have no effect, or that could not be stable.
Problem read_problem(const Settings& settings, const Sounding& sounding);

/// The same for a branch. Of the steps that it inherits, and that are not among the `given`
/// settings, it keeps only those that are safe for its new physics.
Problem read_branched_problem(const Settings& settings, const Settings& given,
                              const Sounding& sounding);

}  // namespace squall::storm
