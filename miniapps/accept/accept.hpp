#pragma once

#include <squall/app/program.hpp>

#include <optional>

/// Hardware acceptance: one job that names the host, device or link that is wrong or slow.
namespace squall::accept {

struct Injection {
  std::string kind;  ///< one of Fault::kinds()
  int rank;
  std::optional<double> percent{};  ///< of its speed that a slow rank loses
};

struct Config : RunOptions {
  std::string level = "quick";
  double duration = 0;      ///< seconds to soak
  double memory_share = 0;  ///< of free memory to test; 0 for the level's own amount
  double watchdog = 300;    ///< seconds without progress after which a rank counts as stuck
  bool allow_shared = false;
  std::optional<Injection> inject;
  std::vector<std::string> workloads;  ///< the commands of the user's own mini-apps
  std::string contract;
  std::string baseline;
  std::string save_baseline;
  std::string report;
  std::string junit;
  std::string html;
  std::string metrics;
  std::string nodecheck;
  /// The least shortfalls, in per cent, for which a device and a link can be called slow.
  std::optional<double> tolerance;
  std::optional<double> link_tolerance;
};

/// Collective. The result is whole on rank 0 alone. If a rank dies or hangs, this does not return:
/// it writes the reports and ends the process.
Result run(const Config& config, const Context& context);

/// Throws unless a run on so many ranks can have this fault.
void check_injection_fits(const Injection& inject, int ranks);

Program program();

}  // namespace squall::accept
