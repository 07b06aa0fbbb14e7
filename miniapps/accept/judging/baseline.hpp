#pragma once

#include <accept/judging/speed.hpp>

namespace squall::accept {

/// The median rates of a machine that was accepted, by kind of device and then by name.
using Baseline = std::map<std::string, std::map<std::string, double>>;

Baseline baseline_of(const Findings& findings);

std::string baseline_json(const Baseline& baseline, const std::string& plan);

/// Those of the named rates that the file has. An earlier release saved fewer. Throws unless it is
/// a baseline of this plan, for every kind of device in `devices`.
Baseline read_baseline(const std::string& path, const std::string& plan,
                       const std::vector<std::string>& rate_names,
                       const std::vector<DeviceInfo>& devices);

/// Whether the baseline has this rate for every kind of device.
bool has_rate(const Baseline& baseline, const std::string& rate);

/// The ranks that are more than `gap` below the baseline, which must have the rate.
std::vector<Outlier> below_baseline(const Baseline& baseline, const Groups& kinds, const Rate& rate,
                                    double gap);

}  // namespace squall::accept
