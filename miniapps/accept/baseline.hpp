#pragma once

#include <accept/detectors.hpp>

namespace squall::accept {

/// The median rates of a machine that was accepted, by kind of device.
using Baseline = std::map<std::string, std::array<double, workloads>>;

Baseline baseline_of(const Findings& findings);

std::string baseline_json(const Baseline& baseline, const std::string& plan);

/// Throws unless the file is a baseline of this plan that has every kind of device in `devices`.
Baseline read_baseline(const std::string& path, const std::string& plan,
                       const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
