#pragma once

// How the flags and the deck describe a problem.

#include <weather/problem/problem.hpp>

#include <squall/app/cli/options.hpp>

namespace squall::weather {

/// The most cells in one direction.
inline constexpr std::int64_t most_cells = 1'000'000'000;

/// The flags that set a member of Problem.
std::vector<Option> problem_options();

/// The standard case that the settings name, on their grid.
Problem case_of(const Settings& settings);

/// `problem`, with each setting that is given in place of its own. `sounding` is what the file of
/// that setting holds. Throws for a bad setting.
Problem overridden(Problem problem, const Settings& settings, const Sounding& sounding);

}  // namespace squall::weather
