#pragma once

// Everything here is collective.

#include <squall/simulation/detail/stored_state.hpp>

namespace squall::detail {

/// The attributes of a checkpoint of the state as it is now, which must follow a whole step.
Fields checkpoint_header(const Setup& run, const StoredState& state, const std::string& start_date);

/// Writes the plan's checkpoint on these ranks. It is read back and checked before it replaces an
/// earlier one. Returns the name under which that is kept, if it is.
std::string write_checkpoint(const Setup& run, const Communicator& ranks, const Fields& header,
                             StoredState& state, bool from_snapshot, bool keep_earlier);

/// Throws if the disk, or a limit on the size of files, leaves no room for one.
void require_room_for_checkpoint(const Setup& run, const StoredState& state);

}  // namespace squall::detail
