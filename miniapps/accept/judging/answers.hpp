#pragma once

#include <accept/findings.hpp>

#include <optional>

namespace squall::accept {

/// What one run of a workload gave on one rank.
struct Measurement {
  double rate = 0;
  std::uint64_t digest = 0;
  bool passed = true;  ///< the workload's own checks
};

std::vector<double> rates_of(const std::vector<Measurement>& by_rank);

/// Collects the ranks whose answers are wrong, each with the first reason found.
class WrongAnswers {
public:
  /// Judges one run of a workload by its own checks and its known digest. If several ranks all
  /// agree on another digest, the build is the likely cause, and no rank is blamed.
  void judge(const std::string& workload, const std::vector<Measurement>& by_rank,
             std::uint64_t known);

  /// The same by its own checks and the majority. If most ranks fail those, none is blamed.
  void judge_without_known(const std::string& workload, const std::vector<Measurement>& by_rank);

  /// Judges whether a second run with the same data has given each rank the same digest.
  void judge_repeat(const std::string& workload, const std::vector<Measurement>& by_rank,
                    const std::vector<Measurement>& earlier);

  /// Judges digests whose right value is not known by the majority, in which the ranks that are
  /// known to be `unreliable` have no vote. Without a majority, no rank is blamed.
  void vote(const std::string& workload, const std::vector<Measurement>& by_rank,
            const std::vector<int>& unreliable);

  void add(int rank, const std::string& reason) { reasons_.emplace(rank, reason); }

  Blame blame() const;

private:
  void name_dissenters(const std::string& workload, const std::vector<Measurement>& by_rank,
                       std::uint64_t expected, const char* source);

  std::map<int, std::string> reasons_;
  std::map<std::string, std::string> doubts_;  // by workload
};

/// Blames the ranks that have failed, unless most have, which points to a cause that they share.
Blame blame_minority(const Found& failed, std::size_t ranks);

}  // namespace squall::accept
