#pragma once

// Everything here is collective.

#include <squall/simulation/detail/field_set.hpp>
#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// The fields of the state, as a checkpoint stores them.
FieldSet state_to_store(const Setup& run);

/// The attributes of a checkpoint of the state as it is now, which must follow a whole step.
Fields checkpoint_header(const Setup& run, const std::string& start_date);

/// Writes the plan's checkpoint on these ranks. It is read back and checked before it replaces an
/// earlier one. Returns the name under which that is kept, if it is.
std::string write_checkpoint(const Setup& run, const Communicator& ranks, const Fields& header,
                             FieldSet& state, bool from_snapshot, bool keep_earlier);

/// Throws if the disk, or a limit on the size of files, leaves no room for one.
void require_room_for_checkpoint(const Setup& run);

/// Loads the state of a checkpoint, which was written on any number of ranks. Throws if it is
/// damaged.
void read_checkpoint_state(const std::string& path, const Simulation& simulation);

}  // namespace squall::detail
