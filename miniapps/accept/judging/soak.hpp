#pragma once

// What rank 0 makes of the rounds of a soak.

#include <accept/judging/answers.hpp>
#include <accept/judging/dips.hpp>

namespace squall::accept {

/// One rank's repeats of one load in one round.
struct Turn {
  double rate = 0;
  std::uint64_t digest = 0;  ///< the first that these data gave
  std::int64_t repeats = 0;
  std::int64_t wrong_repeats = 0;  ///< that gave another
};

/// What one rank did in one round. The readings are means, and need a device with counters.
struct RankRound {
  std::vector<Turn> turns;  ///< by load
  std::optional<double> watts{};
  std::optional<double> utilization{};
  std::optional<double> celsius{};
  bool throttled = false;

  static auto members(auto& self) {
    return std::tie(self.turns, self.watts, self.utilization, self.celsius, self.throttled);
  }
};

struct Round {
  double start;  ///< seconds into the soak
  double end;
  int pulses;    ///< steps from idle to full load; 0 in a steady round
  bool settled;  ///< every rank has now repeated these data, so their digests can be compared
  std::vector<RankRound> by_rank;
};

class SoakLog {
public:
  /// The rate of the load `main` is the one in which dips are looked for.
  SoakLog(std::vector<std::string> loads, std::size_t main)
      : loads_(std::move(loads)), main_(main) {}

  /// Adds the round's row to the findings, and any wrong answer.
  void add(const Round& round, Findings& findings);

  /// Replaces the list of dips in the findings, and returns the ranks whose own dips have lasted.
  Blame judge_dips(const std::vector<std::vector<Dip>>& by_rank, double floor,
                   Findings& findings) const;

  Blame wrong_answers() const { return wrong_.blame(); }

  /// The counts of rounds and repeats, and the mean power and utilisation of the median rank.
  Fields metrics() const;

private:
  void judge_answers(const Round& round, const Findings& findings);

  struct TimeMean {
    double sum = 0;
    double seconds = 0;
  };

  std::vector<std::string> loads_;
  std::size_t main_;
  WrongAnswers wrong_;
  Series medians_;                                // of the main load, in each steady round
  std::vector<std::pair<double, double>> spans_;  // the start and the end of those rounds
  std::int64_t rounds_ = 0;
  std::int64_t pulses_ = 0;
  std::int64_t repeats_ = 0;
  std::map<std::string, TimeMean> readings_;
};

}  // namespace squall::accept
