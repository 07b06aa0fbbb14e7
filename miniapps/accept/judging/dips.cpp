#include <accept/judging/dips.hpp>

#include <algorithm>
#include <numeric>

namespace squall::accept {
namespace {

double mean_rate(const Series& series, std::int64_t first, std::int64_t count) {
  return std::accumulate(series.begin() + first, series.begin() + first + count, 0.0) /
         static_cast<double>(count);
}

/// Nine tenths of the rounds are no faster, so a rank that slows early and for good has a dip too.
double usual_rate(Series series) {
  const auto place = series.begin() + (std::ssize(series) - 1) * 9 / 10;
  std::nth_element(series.begin(), place, series.end());
  return *place;
}

}  // namespace

std::vector<Dip> find_dips(const Series& own, double floor) {
  constexpr std::size_t most_dips = 10;
  if (own.empty()) return {};
  const double usual = usual_rate(own);
  std::vector<Dip> dips;
  for (int round = 0; round < std::ssize(own); ++round) {
    if (own[round] >= (1 - floor) * usual) continue;
    if (dips.empty() || dips.back().first + dips.back().count < round)
      dips.push_back({round, 0, 0});
    ++dips.back().count;
  }
  for (Dip& dip : dips) dip.share = mean_rate(own, dip.first, dip.count) / usual;
  std::sort(dips.begin(), dips.end(), [](const Dip& a, const Dip& b) {
    return a.count * (1 - a.share) > b.count * (1 - b.share);
  });
  dips.resize(std::min(dips.size(), most_dips));
  std::sort(dips.begin(), dips.end(), [](const Dip& a, const Dip& b) { return a.first < b.first; });
  return dips;
}

bool is_own_lasting_dip(const Dip& dip, double seconds, const Series& common, double floor) {
  if (dip.count < lasting_dip_rounds || seconds < lasting_dip_seconds) return false;
  return dip.share < (1 - floor) * mean_rate(common, dip.first, dip.count) / usual_rate(common);
}

double drift_of(const Series& own) {
  const std::int64_t count = std::min<std::int64_t>(std::ssize(own), 3);
  return *std::max_element(own.end() - count, own.end()) /
             *std::max_element(own.begin(), own.begin() + count) -
         1;
}

std::vector<double> stretches_of(const Series& own, int parts) {
  const std::int64_t rounds = std::ssize(own);
  std::vector<double> means(std::min<std::int64_t>(parts, rounds));
  for (std::int64_t part = 0; part < std::ssize(means); ++part) {
    const std::int64_t first = part * rounds / std::ssize(means);
    means[part] = mean_rate(own, first, (part + 1) * rounds / std::ssize(means) - first);
  }
  return means;
}

}  // namespace squall::accept
