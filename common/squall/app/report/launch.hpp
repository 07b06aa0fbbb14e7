#pragma once

#include <string>
#include <vector>

namespace squall {

/// When and how a run was started.
struct Launch {
  std::string date;          ///< in UTC, as in 2025-03-01T14:30:00Z
  std::string job_id;        ///< the scheduler's; empty outside a job
  std::string command_line;  ///< quoted so that a shell reads the same words again

  /// A run that this process starts now, with these words.
  static Launch now(const std::vector<std::string>& words = {});
};

}  // namespace squall
