#pragma once

#include <squall/app/task.hpp>

namespace squall::squaresum {

/// The first values of `--data random`.
struct RandomTerms {
  std::int64_t count;
  std::optional<double> exact_sum{};  ///< of their squares, rounded to nearest; verify() needs it
};

/// Sums their squares so many times. Its work is in terms.
std::unique_ptr<Task> make_task(const RandomTerms& terms, int sums, const TaskRanks& ranks);

}  // namespace squall::squaresum
