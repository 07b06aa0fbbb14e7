#pragma once

// A user's own mini-app as a workload. Each rank runs it as a program, and reads its report.

#include <squall/comm/communicator.hpp>

namespace squall::accept {

struct OwnProgram {
  std::string command;
  /// It stands for the program and its settings, so that a baseline knows the same problem again.
  std::string name;
  std::string figure_of_merit;

  static auto members(auto& self) {
    return std::tie(self.command, self.name, self.figure_of_merit);
  }
};

/// Asks each program what it would do. Throws for one that cannot be a workload.
std::vector<OwnProgram> describe_programs(const std::vector<std::string>& commands);

}  // namespace squall::accept
