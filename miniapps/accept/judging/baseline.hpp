#pragma once

#include <accept/findings.hpp>

namespace squall::accept {

/// The median rates of a machine that was accepted, by kind of device and then by name.
using Baseline = std::map<std::string, std::map<std::string, double>>;

Baseline baseline_of(const Findings& findings);

std::string baseline_json(const Baseline& baseline, const std::string& plan);

/// Throws unless the file is a baseline of this plan that has each of these rates for
/// every kind of device in `devices`.
Baseline read_baseline(const std::string& path, const std::string& plan,
                       const std::vector<std::string>& rate_names,
                       const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
