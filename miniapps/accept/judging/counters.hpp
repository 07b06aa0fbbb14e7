#pragma once

// What the hardware's own counters say against a rank.

#include <accept/findings.hpp>
#include <accept/judging/counter_log.hpp>

namespace squall::accept {

/// A memory or a link corrects an error now and then. More than this in one run is a sign of wear.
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
/// out unless the devices have `been_loaded`, since an idle link is slow by design. Where any
/// rank has their counters, there are also `gpu_errors`, `xid`, `nvlink`, `power_limit` and
/// `infiniband`.
std::vector<CounterCheck> judge_counters(const std::vector<CounterLog>& by_rank,
                                         const std::vector<DeviceInfo>& devices, bool been_loaded);

}  // namespace squall::accept
