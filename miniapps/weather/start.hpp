#pragma once

#include <weather/lineage.hpp>
#include <weather/weather.hpp>

namespace squall::weather {

/// Where a run takes its simulation up.
struct Start {
  std::int64_t step = 0;
  Lineage lineage{};
};

/// Collective. The config, completed by what only its checkpoint can say. Throws if that checkpoint
/// is of another problem, or lies past the end of the run.
Config as_begun(Config config, const Communicator& comm);

/// Collective. Loads the state of a restart, a branch or an initial file, if there is one. The
/// last two begin a new simulation, and give the config's problem its origin.
Start load_start(Config& config, Solver& solver);

}  // namespace squall::weather
