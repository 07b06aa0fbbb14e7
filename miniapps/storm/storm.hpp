#pragma once

#include <storm/problem/problem.hpp>

#include <squall/simulation/time_loop_program.hpp>

/// A moist storm in three dimensions, by the split-explicit scheme of WRF and CM1.
namespace squall::storm {

inline constexpr const char* app_name = "storm";

struct Config : RunPlan {
  Problem problem{};                     ///< with its steps, as with_safe_steps() gives them
  std::vector<std::string> variables{};  ///< the fields of the output; the usual ones if empty
  bool output_is_single = false;
  std::optional<std::uint64_t> digest{};  ///< that the run must end with
  bool digest_is_decks = false;           ///< and so that of the tuned kernels
  std::string digest_skipped{};           ///< why a deck's digest does not apply
};

/// Collective.
Result run(const Config& config, const Context& context);

/// Throws for a bad setting. It is collective if the sources have ranks.
Config read_config(const Settings& settings, const RunPlan& plan, const Sources& sources);

Program program();

}  // namespace squall::storm
