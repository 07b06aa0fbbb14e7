#pragma once

#include <storm/parcels/release.hpp>

#include <squall/simulation/time_loop_program.hpp>

/// A moist storm in three dimensions, by the split-explicit scheme of WRF and CM1.
namespace squall::storm {

inline constexpr const char* app_name = "storm";

struct Config : RunPlan {
  Problem problem{};  ///< with its steps, as with_safe_steps() gives them
  Release release{};  ///< of the parcels

  /// All that decides the state, and what a branch may change of that.
  Fields fields() const;
  static std::vector<std::string> physics();
};

/// Collective.
Result run(const Config& config, const Context& context);

/// Throws for a bad setting. It is collective if the sources have ranks.
Config read_config(const Settings& settings, const RunPlan& plan, const Sources& sources);

Program program();

}  // namespace squall::storm
