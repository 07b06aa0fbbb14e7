#pragma once

#include <accept/judging/answers.hpp>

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

/// Something that each rank runs on its own device, to be checked and timed.
struct Workload {
  const char* name;
  const char* rate_name;
  /// The known answer for each size, with seed 0. A workload without an answer always gives 0.
  std::array<std::uint64_t, 3> digests;
  /// The seed changes the data, but not the amount of work.
  Measurement (*measure)(const Plan& plan, std::uint64_t seed, const Context& context);
};

const std::vector<Workload>& workloads();

/// A mini-app's result as a measurement, with the metric `rate` as its speed.
inline Measurement measurement_of(const Result& result, const char* rate) {
  return {result.metric(rate), result.digest, result.verdict() == Verdict::pass};
}

}  // namespace squall::accept
