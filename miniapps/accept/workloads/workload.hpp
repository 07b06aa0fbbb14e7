#pragma once

#include <accept/judging/answers.hpp>
#include <accept/judging/floors.hpp>

#include <squall/app/program.hpp>

#include <array>

namespace squall::accept {

/// Which problems a run uses. Each workload has three, of sizes 0 to 2.
struct Plan {
  std::string name;  ///< a baseline must be of the same plan
  int size;
  bool gpu;

  /// How often a short kernel is repeated in one run.
  std::int64_t repeats() const { return std::array{10, gpu ? 200 : 50, 2000}[size]; }
};

/// A GPU's quick problems are a CPU's full ones, so the two check each other's digests.
inline Plan make_plan(const std::string& level, bool gpu) {
  return {level + (gpu ? "-gpu-1" : "-cpu-1"), (level == "quick" ? 0 : 1) + (gpu ? 1 : 0), gpu};
}

/// A workload that is set up once, to be repeated throughout a soak.
struct Load {
  double work;  ///< of one repeat, in the unit of the workload's rate
  /// Runs one repeat, and returns a digest of its whole result that the device has computed.
  std::function<std::uint64_t(std::uint64_t seed)> repeat;
  bool uses_seed = false;  ///< if not, every repeat has the same digest
  bool hot = false;        ///< it draws full power, and gets most of the time
};

/// What a workload tests. The answers and the speed of each part are checks of their own.
struct Part {
  const char* answers_check;
  const char* speed_check;
};
inline constexpr Part device_part{"answers", "speed"};
inline constexpr Part host_part{"host_answers", "host_speed"};
inline constexpr Part transfer_part{"transfers", "transfer_speed"};

/// Something that each rank runs by itself, to be checked and timed.
struct Workload {
  const char* name;
  const char* rate_name;
  /// The known answer for each size. A workload without an answer always gives 0.
  std::array<std::uint64_t, 3> digests{};
  Measurement (*measure)(const Plan& plan, const Context& context);
  /// Null unless it takes part in the soak.
  Load (*make_load)(const Plan& plan, const Context& context) = nullptr;
  const Part* part = &device_part;
  using Floor = double Floors::*;
  Floor floor = &Floors::device;
  /// The report's digest is the sum of those of the mini-apps, and must not change.
  bool in_report_digest = false;
};

/// Those that apply to the plan's hardware.
std::vector<Workload> workloads(const Plan& plan);

/// A mini-app's result as a measurement, with the metric `rate` as its speed.
inline Measurement measurement_of(const Result& result, const char* rate) {
  return {result.metric(rate), result.digest, result.verdict() == Verdict::pass};
}

}  // namespace squall::accept
