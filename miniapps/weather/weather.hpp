#pragma once

#include <weather/checks/checks.hpp>

#include <squall/simulation/schedule.hpp>
#include <squall/simulation/time_loop_program.hpp>

/// Dry, compressible, stratified flow in two dimensions, by miniWeather's scheme.
namespace squall::weather {

inline constexpr const char* app_name = "weather";
inline constexpr double usual_time = 400;

struct Config : RunPlan {
  explicit Config(const RunPlan& plan = {{}, usual_time}) : RunPlan(plan) {}

  Problem problem = standard_case("thermal");
  std::string initial;  ///< a NetCDF file of fields to start from, unless this is a restart
  std::int64_t initial_record = -1;  ///< from the end if negative
  std::string benchmark = "none";    ///< whose published values to check

  Schedule schedule() const { return {*this, problem.dt(), problem.time_offset}; }
};

/// Collective.
Result run(const Config& config, const Context& context);

/// Throws for a bad setting. It is collective if the sources have ranks.
Config read_config(const RunPlan& plan, const Sources& sources);

Program program();

}  // namespace squall::weather
