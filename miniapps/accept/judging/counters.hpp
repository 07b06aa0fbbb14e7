#pragma once

// What the hardware's own counters say against a rank.

#include <accept/findings.hpp>

#include <squall/app/probe/counters.hpp>

namespace squall::accept {

/// The readings of one rank's counters over a run.
struct CounterLog {
  Counters before;
  Counters latest;
  Counters highest;  ///< of the link, the temperature and the power; and every throttle reason
  std::int64_t readings = 0;
  std::int64_t slowed_readings = 0;  ///< with a throttle reason that is a fault
  double sum_of_watts = 0;
  double sum_of_utilization = 0;

  void add(const Counters& now);

  /// A row for the report, with the values that exist.
  Fields fields() const;
};

/// A memory corrects an error now and then. More than this in one run is a sign of wear.
inline constexpr double most_corrected_errors = 100;
/// A change of clock can show as a slowdown in one or two readings.
inline constexpr std::int64_t most_slowed_readings = 4;

struct CounterCheck {
  const char* name;
  Verdict on_failure;
  Blame blame;
  std::string caveat;  ///< why a pass would prove too little
};

/// The checks `ecc`, `remapped_rows`, `throttling`, `host_ecc` and `pcie`. The last of them is left
/// out unless the devices have `been_loaded`, since an idle link is slow by design. Where the
/// driver counts errors outside memory, there is also `gpu_errors`.
std::vector<CounterCheck> judge_counters(const std::vector<CounterLog>& by_rank,
                                         const std::vector<DeviceInfo>& devices, bool been_loaded);

}  // namespace squall::accept
