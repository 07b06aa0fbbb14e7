#pragma once

// How a rank is found to be slower than its peers.

#include <accept/findings.hpp>
#include <accept/judging/standard.hpp>

namespace squall::accept {

/// The mean of the faster half of one rank's runs. Noise only ever slows a run down.
double typical_rate(std::vector<double> runs);

struct Outlier {
  int rank;
  double share;  ///< of the median
};

/// Decides from repeated runs of one workload which ranks are slow.
class SpeedTrial {
public:
  static constexpr int runs_to_accuse = 8;
  static constexpr int most_runs = 16;

  SpeedTrial(Groups groups, double floor, bool fixed = false)
      : groups_(std::move(groups)), floor_(floor), fixed_(fixed) {}

  void add_run(const std::vector<double>& by_rank);
  int runs() const { return static_cast<int>(runs_.size()); }

  /// Each rank's typical rate.
  const std::vector<double>& rates() const { return rates_; }

  /// Whether some rank looks slow, and a further run could clear it or confirm that.
  bool wants_another_run() const;

  /// The ranks whose typical rate is below their group's standard, and which fell behind in four
  /// fifths of the runs. There are none before `runs_to_accuse` runs.
  std::vector<Outlier> slow() const;

  /// The standard of each group that is large enough to have one.
  std::map<std::string, Standard> standards() const;

private:
  Groups groups_;
  double floor_;
  bool fixed_;
  std::vector<std::vector<double>> runs_;
  std::vector<double> rates_;
  std::vector<int> times_behind_;  // by rank: the runs in which it was half of the floor behind
};

/// Collects the reasons for which ranks are slow.
class Shortfalls {
public:
  /// Adds the slow ranks of a trial, and puts its standards into `thresholds`.
  void add(const SpeedTrial& trial, const std::string& check, const std::string& rate,
           Rows& thresholds);

  Blame blame() const { return {{reasons_.begin(), reasons_.end()}}; }

private:
  std::map<int, std::string> reasons_;
};

/// Says how many ranks have too few like devices to be compared with. It is empty if none has.
std::string lack_of_peers(const Groups& groups);

}  // namespace squall::accept
