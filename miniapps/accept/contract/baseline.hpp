#pragma once

// A baseline holds the median rates of a machine that was accepted. With the gaps that a run
// allows, it is a contract.

#include <accept/contract/contract.hpp>
#include <accept/findings.hpp>
#include <accept/workloads/workload.hpp>

namespace squall::accept {

std::string baseline_json(const Findings& findings, const Plan& plan);

/// Throws unless it is a baseline of this plan, for every kind of device in `devices`.
Contract read_baseline(const std::string& path, const Plan& plan, const Floors& floors,
                       const std::vector<DeviceInfo>& devices);

/// Throws unless a run at this level could use it on the hardware that it is of.
void check_baseline(const std::string& path, const std::string& level);

}  // namespace squall::accept
