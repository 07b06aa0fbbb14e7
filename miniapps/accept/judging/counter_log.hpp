#pragma once

#include <squall/app/probe/counters.hpp>
#include <squall/app/report/result.hpp>

namespace squall::accept {

using Counter = Counters::Reading Counters::*;

/// The throttle reasons that are faults. Running at the power cap is none.
inline constexpr std::uint64_t faulty_reasons =
    Counters::too_hot | Counters::hardware_slowdown | Counters::power_brake;

std::string reasons_text(std::uint64_t reasons);

/// Replaces each count in `all` that `more` has a value for.
void take_counts(Counters& all, const Counters& more);

/// The readings of one rank's counters over a run.
struct CounterLog {
  Counters before;
  Counters latest;
  Counters highest;  ///< of the link, the temperature and the power; and every throttle reason
  Counters::Reading least_watts_allowed;
  std::int64_t readings = 0;
  std::int64_t slowed_readings = 0;  ///< with a throttle reason that is a fault
  double sum_of_watts = 0;
  double sum_of_utilization = 0;

  void add(const Counters& now);

  /// By how much a count has grown during the run.
  double growth_of(Counter counter) const {
    const Counters::Reading first = before.*counter;
    return first ? (latest.*counter).value_or(*first) - *first : 0;
  }

  /// A row for the report, with the values that exist.
  Fields fields() const;
};

}  // namespace squall::accept
