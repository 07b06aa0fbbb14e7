#include <accept/judging/speed.hpp>

#include <accept/contract/quantities.hpp>

#include <squall/math/median.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace squall::accept {
namespace {

std::vector<double> values_of(const std::vector<int>& ranks, const std::vector<double>& by_rank) {
  std::vector<double> values;
  values.reserve(ranks.size());
  for (const int rank : ranks) values.push_back(by_rank[rank]);
  return values;
}

}  // namespace

double typical_rate(std::vector<double> runs) {
  const auto half = runs.begin() + std::ssize(runs) / 2;
  std::nth_element(runs.begin(), half, runs.end());
  return std::accumulate(half, runs.end(), 0.0) / static_cast<double>(runs.end() - half);
}

void SpeedTrial::add_run(const std::vector<double>& by_rank) {
  runs_.push_back(by_rank);
  rates_.resize(by_rank.size());
  times_behind_.resize(by_rank.size());
  std::vector<double> own(runs_.size());
  for (const auto& [name, ranks] : groups_) {
    const double behind = (1 - floor_ / 2) * median(values_of(ranks, by_rank));
    for (const int rank : ranks) {
      for (std::size_t run = 0; run < own.size(); ++run) own[run] = runs_[run][rank];
      rates_[rank] = typical_rate(own);
      times_behind_[rank] += by_rank[rank] >= behind ? 0 : 1;
    }
  }
}

std::map<std::string, Standard> SpeedTrial::standards() const {
  std::map<std::string, Standard> standards;
  for (const auto& [name, ranks] : groups_) {
    if (ranks.size() >= least_peers && runs() > 0)
      standards.emplace(name, Standard(values_of(ranks, rates_), floor_, fixed_));
  }
  return standards;
}

bool SpeedTrial::wants_another_run() const {
  if (runs() >= most_runs) return false;
  // In the first few runs, luck can hide half of a shortfall.
  const double doubtful = runs() < runs_to_accuse ? floor_ / 2 : floor_;
  for (const auto& [name, standard] : standards()) {
    for (const int rank : groups_.at(name)) {
      const bool plainly_slow = runs() >= runs_to_accuse && times_behind_[rank] == runs() &&
                                standard.is_slow(rates_[rank]);
      if (!(rates_[rank] >= (1 - doubtful) * standard.median) && !plainly_slow) return true;
    }
  }
  return false;
}

std::vector<Outlier> SpeedTrial::slow() const {
  std::vector<Outlier> slow;
  if (runs() < runs_to_accuse) return slow;
  for (const auto& [name, standard] : standards()) {
    for (const int rank : groups_.at(name)) {
      if (standard.is_slow(rates_[rank]) && 5 * times_behind_[rank] >= 4 * runs())
        slow.push_back({rank, rates_[rank] / standard.median});
    }
  }
  return slow;
}

void Shortfalls::add(const SpeedTrial& trial, const std::string& check, const std::string& rate,
                     Rows& thresholds) {
  for (const auto& [rank, share] : trial.slow()) {
    std::string& reason = reasons_[rank];
    reason += fmt::format("{}{} is {:.0f}% of the median", reason.empty() ? "" : ", ",
                          words_of(rate), 100 * share);
  }
  for (const auto& [group, standard] : trial.standards()) {
    thresholds.emplace_back(standard.row(check, rate, group))
        .emplace_back("runs", std::int64_t{trial.runs()});
  }
}

std::string lack_of_peers(const Groups& groups) {
  std::size_t alone = 0;
  std::size_t all = 0;
  for (const auto& [name, ranks] : groups) {
    alone += ranks.size() < least_peers ? ranks.size() : 0;
    all += ranks.size();
  }
  if (alone == 0) return "";
  return fmt::format("too few peers: {} of {} ranks are not among {} like devices", alone, all,
                     least_peers);
}

}  // namespace squall::accept
