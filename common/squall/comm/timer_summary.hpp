#pragma once

#include <squall/comm/communicator.hpp>

#include <string>
#include <vector>

namespace squall {

/// One call path's seconds, over the ranks that have it.
struct TimerSummary {
  std::vector<std::string> path;
  std::size_t count = 0;  ///< the most calls on any rank
  int ranks = 0;
  double min = 0;
  double mean = 0;
  double max = 0;
  int slowest_rank = 0;
  int fastest_rank = 0;
  double deviation = 0;  ///< the standard one
};

/// Collective. Rank 0 gets the union of all ranks' trees, parents first; the others get nothing.
std::vector<TimerSummary> summarize_timers(const Communicator& comm);

/// The summary as a table for a terminal.
std::string timer_table(const std::vector<TimerSummary>& timers);

}  // namespace squall
