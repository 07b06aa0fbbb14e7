#pragma once

#include <squall/app/report/result.hpp>
#include <squall/runtime/device.hpp>

#include <map>

namespace squall::accept {

/// Ranks, each with a reason.
using Found = std::vector<std::pair<int, std::string>>;

/// Something that every rank has measured on its own, and of which more is better.
struct Rate {
  std::string name;
  std::vector<double> by_rank;
};
using Rates = std::vector<Rate>;

struct Suspect {
  int rank;
  std::string check;
  Verdict verdict;
  std::string reason;
};

/// All that a run has found out. It lives on rank 0.
struct Findings {
  std::vector<DeviceInfo> devices;
  Rates device_rates;  ///< one for each workload
  Rates link_rates;
  std::vector<Suspect> suspects;
  std::vector<Check> checks;
  Fields problem;
  Fields metrics;
  Fields build;
  std::uint64_t digest = 0;

  /// Adds a check that passes if it has no suspects.
  void add_check(const std::string& check, const Found& found, Verdict verdict = Verdict::wrong);
  void skip_check(const std::string& check, const std::string& reason);

  /// The rates of the devices, and then those of the links.
  Rates rates() const;

  Result result() const;
};

/// A rank's GPU by model and bus id, or its cores.
std::string device_text(const DeviceInfo& device);

/// Ranks with equal keys are like devices, whose speeds may be compared.
std::string kind_of(const DeviceInfo& device);

/// The ranks of each kind of device.
std::map<std::string, std::vector<int>> group_by_kind(const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
