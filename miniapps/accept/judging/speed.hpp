#pragma once

#include <accept/judging/baseline.hpp>

namespace squall::accept {

/// Raises each rank's rates in `best` to those in `latest`. An empty `best` takes them all.
void keep_best(Rates& best, const Rates& latest);

/// Ranks with a rate that find_slow() singles out among like devices.
Found slow_beside_peers(const std::vector<DeviceInfo>& devices, const Rates& rates, double gap);

/// Ranks with a rate that is more than device_gap below the baseline's, if there is a baseline.
Found slow_beside_baseline(const std::vector<DeviceInfo>& devices, const Rates& rates,
                           const Baseline& baseline);

/// Says how many ranks have too few like devices to be compared with. It is empty if none has.
std::string lack_of_peers(const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
