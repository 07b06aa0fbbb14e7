#pragma once

#include <accept/findings.hpp>

#include <optional>

namespace squall::accept {

/// What one run of a workload gave on one rank.
struct Measurement {
  double rate = 0;
  std::uint64_t digest = 0;
  bool passed = true;  ///< the mini-app's own checks
};

/// Collects the ranks whose answers are wrong, each with the first reason found.
class WrongAnswers {
public:
  /// Judges one run of a workload by its own checks, and by the known digest or else the
  /// majority's.
  void judge(const std::string& workload, const std::vector<Measurement>& by_rank,
             std::optional<std::uint64_t> known);

  /// Judges whether a second run with the same data has given each rank the same digest.
  void judge_repeat(const std::string& workload, const std::vector<Measurement>& by_rank,
                    const std::vector<Measurement>& earlier);

  Found found() const { return {reasons_.begin(), reasons_.end()}; }

private:
  std::map<int, std::string> reasons_;
};

}  // namespace squall::accept
