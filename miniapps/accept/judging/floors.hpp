#pragma once

#include <algorithm>
#include <optional>

namespace squall::accept {

/// The least shortfalls that can count as slow, as shares of the speed that is expected.
/// docs/judging.md gives the reason for each.
struct Floors {
  double device;
  double capped;         ///< of a load that holds a GPU at its power cap
  double memory;         ///< of transfers, and of the host's memory
  double device_memory;  ///< a GPU has its memory to itself, and a CPU's cores do not
  double link;
  double unlike;  ///< of latencies, and of links that need not be of one kind
  double baseline;
  double host_latency;
  // A tolerance that the user gave is used as it is, however widely the peers scatter.
  bool given;
  bool link_given;
};

/// On cores that are shared with other work, a smaller shortfall proves nothing.
inline constexpr double least_crowded_percent = 30;

/// The tolerances are in per cent. A machine is `crowded` if other work takes turns on its cores.
constexpr Floors choose_floors(std::optional<double> tolerance,
                               std::optional<double> link_tolerance, bool gpu, bool crowded) {
  const double device = tolerance.value_or(crowded ? least_crowded_percent : 6) / 100;
  const auto by_default = [&](double floor) {
    return tolerance ? device : std::max(device, floor);
  };
  const double link = link_tolerance ? *link_tolerance / 100 : std::max(device, 0.3);
  const double memory = by_default(crowded ? 0.5 : 0.25);
  return {.device = device,
          .capped = by_default(gpu ? 0.15 : 0),
          .memory = memory,
          .device_memory = gpu ? device : memory,
          .link = link,
          .unlike = std::max(link, crowded ? 1 : 0.75),
          .baseline = by_default(0.3),
          .host_latency = by_default(crowded ? 1 : memory),
          .given = tolerance.has_value(),
          .link_given = link_tolerance.has_value()};
}

}  // namespace squall::accept
