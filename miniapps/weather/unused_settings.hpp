#pragma once

// Refuses the settings that would have no effect on a run, or notes them as ignored.

#include <weather/io/initial_file.hpp>

namespace squall::weather {

/// For the first state of a new simulation. `base` is the problem before the settings changed it,
/// and `file` the initial file, if there is one.
void account_for_start(const Settings& settings, const Problem& base, const Problem& problem,
                       const InitialFile* file);

/// For the updraft and the inflow of a new simulation or a branch.
void account_for_forcing(const Settings& settings, const Problem& problem);

}  // namespace squall::weather
