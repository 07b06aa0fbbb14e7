#pragma once

// Every function here is collective.

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// Stores the state, which must follow a whole step, in the plan's checkpoint. It is read back and
/// checked before it replaces an earlier one. Returns the name under which that is kept, if it is.
std::string write_checkpoint(const Setup& run, const std::string& start_date, bool keep_earlier);

/// Throws if the disk, or a limit on the size of files, leaves no room for one.
void require_room_for_checkpoint(const Setup& run);

/// Loads the state of a checkpoint, which was written on any number of ranks. Throws if it is
/// damaged.
void read_checkpoint_state(const std::string& path, const Simulation& simulation);

}  // namespace squall::detail
