#pragma once

// Every function here is collective.

#include <weather/lineage.hpp>
#include <weather/weather.hpp>

namespace squall::weather {

/// All of a checkpoint but its state.
struct CheckpointHeader {
  Problem problem;
  std::int64_t step = 0;
  Bits bits = Bits::unknown;
  std::optional<Totals> initial{};  ///< A checkpoint of release 0.1 has none.
  /// The `output-every` of the run that wrote it, and its `time` or `steps`. Older files may lack
  /// any of them.
  Settings plan{};
};

/// Stores the state after `step` whole steps in `config.checkpoint`. The file is read back and
/// checked before it replaces an earlier one. Returns the name under which that is kept, if it is.
std::string write_checkpoint(const Config& config, const Solver& solver, std::int64_t step,
                             const Lineage& lineage, bool keep_earlier);

/// Throws if the disk, or a limit on the size of files, leaves no room for one.
void require_room_for_checkpoint(const std::string& path, const Problem& problem,
                                 const Communicator& comm);

/// Throws if the header is damaged.
CheckpointHeader read_checkpoint_header(const std::string& path, const Communicator& comm);

/// Loads the state of a checkpoint of the solver's grid, which was written on any number of ranks.
/// Throws if it is damaged.
void read_checkpoint_state(const std::string& path, Solver& solver);

}  // namespace squall::weather
