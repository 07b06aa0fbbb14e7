#pragma once

#include <squall/app/result.hpp>
#include <squall/runtime/device.hpp>

#include <array>
#include <map>

namespace squall::accept {

/// What every rank measures on its own. Each is a rate, so more is better.
enum Metric : std::uint8_t {
  weather_rate,
  squaresum_rate,
  spmv_rate,
  copy_rate,
  link_bandwidth,
  link_rate
};
inline constexpr int workloads = 4;  // the metrics of the device itself; the rest are of its links
inline constexpr std::array<const char*, 6> metric_names{
    "weather_cell_steps_per_second", "squaresum_bytes_per_second", "spmv_flops_per_second",
    "copy_bytes_per_second",         "link_bytes_per_second",      "link_exchanges_per_second"};
using Rates = std::array<double, metric_names.size()>;

struct Suspect {
  int rank;
  std::string check;
  Verdict verdict;
  std::string reason;
};

/// All that a run has found out. It lives on rank 0.
struct Findings {
  std::vector<DeviceInfo> devices;
  std::vector<Rates> rates;  ///< by rank
  std::vector<Suspect> suspects;
  std::vector<Check> checks;
  Fields problem;
  Fields metrics;
  Fields build;
  std::uint64_t digest = 0;

  /// Adds a check that passes if it has no suspects.
  void conclude(const std::string& check, const std::vector<std::pair<int, std::string>>& found,
                Verdict verdict = Verdict::wrong);

  Result result() const;
};

/// A rank's GPU by model and bus id, or its cores.
std::string device_text(const DeviceInfo& device);

/// Ranks with equal keys are like devices, whose speeds may be compared.
std::string kind_of(const DeviceInfo& device);

/// The ranks of each kind of device.
std::map<std::string, std::vector<int>> group_by_kind(const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
