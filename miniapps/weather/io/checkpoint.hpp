#pragma once

#include <weather/solver.hpp>

namespace squall::weather {

/// Collective. Stores the state after `step` whole steps. The file is read back and checked before
/// it replaces an earlier one.
void write_checkpoint(const std::string& path, const Solver& solver, std::int64_t step);

/// Collective. Throws if the disk, or a limit on the size of files, leaves no room for one.
void require_room_for_checkpoint(const std::string& path, const Problem& problem,
                                 const Communicator& comm);

/// Collective. Problem::bubbles_wrap of the simulation that a checkpoint is of.
bool bubbles_wrap_in(const std::string& path, const Communicator& comm);

/// Collective. Loads a checkpoint, written on any number of ranks, and returns its step. Throws if
/// it is damaged, or of another problem.
std::int64_t read_checkpoint(const std::string& path, Solver& solver);

}  // namespace squall::weather
