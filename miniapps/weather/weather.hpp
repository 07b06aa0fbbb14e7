#pragma once

#include <weather/checks/checks.hpp>

#include <squall/simulation/schedule.hpp>

/// Dry, compressible, stratified flow in two dimensions, by miniWeather's scheme.
namespace squall::weather {

inline constexpr const char* app_name = "weather";
inline constexpr double usual_time = 400;

struct Config : RunPlan, Expectations {
  Config() { time = usual_time; }

  Problem problem = standard_case("thermal");
  std::string initial;  ///< a NetCDF file of fields to start from, unless this is a restart
  std::int64_t initial_record = -1;  ///< from the end if negative
  std::int64_t repeats = 1;  ///< of the whole run, for its timing; only the first writes files

  Schedule schedule() const { return {*this, problem.dt(), problem.time_offset}; }
};

/// A run that reads no file is configured without MPI.
using Ranks = std::optional<Communicator>;

/// Collective.
Result run(const Config& config, const Context& context);

/// Throws for a bad setting. If the settings name input files, then `ranks` read them together.
Config read_config(const Settings& settings, const RunOptions& options, const Ranks& ranks);

Program program();

}  // namespace squall::weather
