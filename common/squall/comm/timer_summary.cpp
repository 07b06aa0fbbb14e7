#include <squall/comm/timer_summary.hpp>

#include <squall/timer/timer.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace squall {
namespace {

/// The entry for `path`. A new one goes after the last entry under its parent.
TimerSummary& entry_for(std::vector<TimerSummary>& timers, const std::vector<std::string>& path) {
  auto place = timers.end();
  for (auto timer = timers.begin(); timer != timers.end(); ++timer) {
    if (timer->path == path) return *timer;
    const bool under_parent = timer->path.size() + 1 >= path.size() &&
                              std::equal(path.begin(), path.end() - 1, timer->path.begin());
    if (under_parent) place = timer + 1;
  }
  return *timers.insert(place, {.path = path});
}

}  // namespace

std::vector<TimerSummary> summarize_timers(const Communicator& comm) {
  std::vector<TimerSummary> timers;
  const std::vector<std::vector<TimerRecord>> all = comm.gather(timer_records());
  for (int rank = 0; rank < std::ssize(all); ++rank) {
    for (const TimerRecord& record : all[rank]) {
      TimerSummary& timer = entry_for(timers, record.path);
      const bool first = ++timer.ranks == 1;
      timer.count = std::max(timer.count, record.count);
      const double apart = record.seconds - timer.mean;
      timer.mean += apart / timer.ranks;
      timer.deviation += apart * (record.seconds - timer.mean);  // Welford's sum of squares
      if (first || record.seconds < timer.min) {
        timer.min = record.seconds;
        timer.fastest_rank = rank;
      }
      if (first || record.seconds > timer.max) {
        timer.max = record.seconds;
        timer.slowest_rank = rank;
      }
    }
  }
  for (TimerSummary& timer : timers) timer.deviation = std::sqrt(timer.deviation / timer.ranks);
  return timers;
}

std::string timer_table(const std::vector<TimerSummary>& timers) {
  std::ostringstream table;
  const auto row = [&](const std::string& name, const auto&... cells) {
    table << std::left << std::setw(26) << name << std::right << std::fixed << std::setprecision(4);
    ((table << ' ' << std::setw(10) << cells), ...) << '\n';
  };
  row("timer (seconds by rank)", "calls", "min", "mean", "max", "slowest");
  for (const TimerSummary& t : timers) {
    row(std::string(2 * t.path.size(), ' ') + t.path.back(), t.count, t.min, t.mean, t.max,
        text("rank ", t.slowest_rank));
  }
  return table.str();
}

}  // namespace squall
