#include <accept/judging/soak.hpp>

#include <squall/math/median.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::accept {
namespace {

std::vector<Measurement> measurements_of(const Round& round, std::size_t load) {
  std::vector<Measurement> by_rank;
  by_rank.reserve(round.by_rank.size());
  for (const RankRound& rank : round.by_rank)
    by_rank.push_back({rank.turns[load].rate, rank.turns[load].digest});
  return by_rank;
}

std::vector<double> readings_of(const Round& round, std::optional<double> RankRound::* reading) {
  std::vector<double> values;
  for (const RankRound& rank : round.by_rank) {
    if (rank.*reading) values.push_back(*(rank.*reading));
  }
  return values;
}

double to_tenths(double value) { return std::round(10 * value) / 10; }

}  // namespace

void SoakLog::judge_answers(const Round& round, const Findings& findings) {
  for (std::size_t load = 0; load < loads_.size(); ++load) {
    for (int rank = 0; rank < std::ssize(round.by_rank); ++rank) {
      const Turn& turn = round.by_rank[rank].turns[load];
      repeats_ += turn.repeats;
      if (turn.wrong_repeats == 0) continue;
      wrong_.add(rank, fmt::format("{} gives another digest in {} of {} repeats, at {:.1f} s",
                                   loads_[load], turn.wrong_repeats, turn.repeats, round.end));
    }
  }
  if (!round.settled) return;
  const std::vector<int> unreliable = findings.suspects(Verdict::wrong);
  for (std::size_t load = 0; load < loads_.size(); ++load)
    wrong_.vote(loads_[load], measurements_of(round, load), unreliable);
}

void SoakLog::add(const Round& round, Findings& findings) {
  judge_answers(round, findings);
  findings.set_if_failed("soak_answers", wrong_.blame());
  pulses_ += round.pulses;

  Fields row{{"round", ++rounds_},
             {"start", round.start},
             {"end", round.end},
             {"pulses", std::int64_t{round.pulses}}};
  for (std::size_t load = 0; load < loads_.size() && round.pulses == 0; ++load) {
    const std::vector<double> rates = rates_of(measurements_of(round, load));
    const auto [least, most] = std::minmax_element(rates.begin(), rates.end());
    row.insert(row.end(), {{loads_[load] + "_least", *least},
                           {loads_[load] + "_median", median(rates)},
                           {loads_[load] + "_most", *most}});
    if (load != main_) continue;
    row.emplace_back("slowest_rank", std::int64_t{least - rates.begin()});
    medians_.push_back(median(rates));
    spans_.emplace_back(round.start, round.end);
  }
  for (const auto& [name, reading] :
       {std::pair{"watts", &RankRound::watts}, std::pair{"utilization", &RankRound::utilization}}) {
    const std::vector<double> values = readings_of(round, reading);
    if (values.empty()) continue;
    row.emplace_back(name, median(values));
    readings_[name].sum += median(values) * (round.end - round.start);
    readings_[name].seconds += round.end - round.start;
  }
  if (const auto values = readings_of(round, &RankRound::celsius); !values.empty()) {
    row.emplace_back("highest_celsius", *std::max_element(values.begin(), values.end()));
    row.emplace_back("throttled_ranks",
                     std::int64_t{std::count_if(round.by_rank.begin(), round.by_rank.end(),
                                                [](const RankRound& r) { return r.throttled; })});
  }
  findings.soak.push_back(row);
}

Blame SoakLog::judge_dips(const std::vector<std::vector<Dip>>& by_rank, double floor,
                          Findings& findings) const {
  std::map<int, std::string> lasting;
  findings.dips.clear();
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    for (const Dip& dip : by_rank[rank]) {
      const double start = spans_[dip.first].first;
      const double end = spans_[dip.first + dip.count - 1].second;
      Fields& row = findings.dips.emplace_back(findings.identify(rank));
      row.insert(row.end(), {{"start", to_tenths(start)},
                             {"end", to_tenths(end)},
                             {"speed_percent", to_tenths(100 * dip.share)}});
      if (!is_own_lasting_dip(dip, end - start, medians_, floor)) continue;
      lasting.emplace(rank,
                      fmt::format("it ran at {:.0f}% of its usual speed from {:.0f} to {:.0f} s",
                                  100 * dip.share, start, end));
    }
  }
  return {{lasting.begin(), lasting.end()}};
}

Fields SoakLog::metrics() const {
  Fields metrics{{"soak_rounds", rounds_}, {"soak_repeats", repeats_}, {"soak_pulses", pulses_}};
  for (const auto& [name, mean] : readings_)
    metrics.emplace_back("soak_" + name, mean.sum / mean.seconds);
  return metrics;
}

}  // namespace squall::accept
