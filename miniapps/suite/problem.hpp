#pragma once

#include <squall/app/task.hpp>

#include <functional>

namespace squall::suite {

inline constexpr std::array size_names{"small", "medium", "large"};

struct Plan {
  std::size_t size;  ///< a place in `size_names`
  TaskRanks ranks;
};

struct Problem {
  std::string name;
  std::string unit;  ///< of its work, so that `unit`_per_second is its figure of merit
  std::function<std::unique_ptr<Task>(const Plan&)> set_up;
  std::vector<std::uint64_t> digests{};  ///< of one copy, for each size
  bool digests_add_up = true;            ///< to the task's. If not, they hold only for one copy.
};

/// Those that make up the score.
std::vector<Problem> standard_problems();
/// Those that are measured after them, and are outside the score.
std::vector<Problem> unscored_problems();

/// The columns along each side of the storm, for each size, and its steps.
inline constexpr std::array<std::int64_t, 3> storm_columns{64, 256, 512};
inline constexpr int storm_steps = 8;

/// It writes into the working folder.
Problem output_problem();

}  // namespace squall::suite
