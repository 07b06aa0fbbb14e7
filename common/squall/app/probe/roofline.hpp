#pragma once

#include <squall/app/probe/limits.hpp>
#include <squall/app/report/result.hpp>
#include <squall/comm/communicator.hpp>

namespace squall {

/// A probe of this size is far larger than the caches.
inline constexpr double largest_probe = 0x1p30;

/// The most that the hardware of all ranks can do.
struct Limits {
  double bandwidth = 0;  ///< for a run's traffic
  double peak_flops = 0;
  double copy_bandwidth = 0;
  double launch_seconds = 0;
  Access access = Access::copying;  ///< of the first part of that traffic
  double working_bytes = 0;         ///< likewise, and no part has more

  /// Under their names in a report.
  void add_to(Fields& fields) const;
};

/// Collective. Probes for about so long. Each limit is the best that it has seen.
Limits measure_limits(const std::vector<Traffic>& traffic, const BandwidthProbe& probe,
                      double seconds, const Communicator& comm);

/// The median of each limit in several measurements for the same traffic.
Limits median_of(const std::vector<Limits>& measured);

/// Collective. Adds the measured limits, and the run's share of them, to a result that has
/// `working_bytes`.
void add_hardware_limits(Result& result, const Communicator& comm);

}  // namespace squall
