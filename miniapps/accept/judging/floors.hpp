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
};

/// The tolerances are in per cent. A machine is `crowded` if other work takes turns on its cores.
constexpr Floors choose_floors(std::optional<double> tolerance,
                               std::optional<double> link_tolerance, bool gpu, bool crowded) {
  const double device = std::max(tolerance.value_or(6) / 100, crowded ? 0.3 : 0);
  const auto at_least = [&](double floor) { return std::max(device, floor); };
  const double link = link_tolerance ? *link_tolerance / 100 : at_least(0.3);
  const double memory = at_least(crowded ? 0.5 : 0.25);
  return {.device = device,
          .capped = at_least(gpu ? 0.15 : 0),
          .memory = memory,
          .device_memory = gpu ? device : memory,
          .link = link,
          .unlike = std::max(link, crowded ? 1 : 0.75),
          .baseline = tolerance ? device : 0.3};
}

}  // namespace squall::accept
