#pragma once

#include <squall/app/program.hpp>

#include <optional>

/// Hardware acceptance: one job that names the host, device or link that is wrong or slow.
namespace squall::accept {

struct Injection {
  std::string kind;  ///< flip, slow or link
  int rank;
};

struct Config : RunOptions {
  std::string level = "quick";
  double duration = 0;      ///< seconds to soak
  double memory_share = 0;  ///< of free device memory to test; 0 for the level's own amount
  double watchdog = 300;    ///< seconds without progress after which a rank counts as stuck
  bool allow_shared = false;
  std::optional<Injection> inject;
  std::string baseline;
  std::string save_baseline;
  std::string report;  ///< written here only if the watchdog has to end the job
  std::string junit;
  std::string html;
  std::string metrics;
  std::string nodecheck;
};

/// Collective. The result is whole on rank 0 alone.
Result run(const Config& config, const Context& context);

/// Collective. Runs as the program does, and prints unless `config.quiet` is set.
Result run(const Config& config, const Communicator& comm);

Program program();

}  // namespace squall::accept
