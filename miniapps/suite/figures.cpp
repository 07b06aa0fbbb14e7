#include <suite/figures.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/median.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace squall::suite {
namespace {

constexpr double billion = 1e9;

double rate_of(const Figure& figure) { return figure.work.amount / median(figure.seconds); }

struct Share {
  double of_limit;
  const char* limit;
};

/// On a roofline, the limit is that of which a kernel uses the larger share.
Share nearest_limit(const Figure& figure) {
  const Limits limits = figure.limits.value_or(Limits{});
  const double seconds = median(figure.seconds);
  const double of_bandwidth = figure.work.bytes / seconds / limits.bandwidth;
  const double of_arithmetic = figure.work.flops / seconds / limits.peak_flops;
  return of_bandwidth >= of_arithmetic ? Share{of_bandwidth, "bandwidth"}
                                       : Share{of_arithmetic, "arithmetic"};
}

template <class Quantity>
double geometric_mean(const std::vector<Figure>& figures, const Quantity& quantity) {
  double sum = 0;
  for (const Figure& figure : figures) sum += std::log(quantity(figure));
  return std::exp(sum / static_cast<double>(figures.size()));
}

Fields fields_of(const Figure& figure) {
  const double seconds = median(figure.seconds);
  Fields fields{
      {"name", figure.name},
      {"work", figure.description},
      {"unit", figure.unit + "_per_second"},
      {"rate", rate_of(figure)},
      {"amount", figure.work.amount},
      {"in_score", figure.limits.has_value()},
      {"digest", digest_text(figure.digest)},
      {"seconds", seconds},
      {"mean_seconds", std::accumulate(figure.seconds.begin(), figure.seconds.end(), 0.0) /
                           static_cast<double>(figure.seconds.size())}};
  add_spread(fields, figure.seconds);
  if (!figure.limits) return fields;
  fields.insert(fields.end(), {{"share_of_limit", nearest_limit(figure).of_limit},
                               {"limit", nearest_limit(figure).limit},
                               {"bytes_per_second", figure.work.bytes / seconds}});
  if (figure.work.flops > 0) fields.emplace_back("flops_per_second", figure.work.flops / seconds);
  if (figure.launches) fields.emplace_back("launches", *figure.launches);
  figure.limits->add_to(fields);
  if (figure.watts) {
    fields.insert(fields.end(), {{"watts", *figure.watts},
                                 {"joules", *figure.watts * seconds},
                                 {"work_per_joule", rate_of(figure) / *figure.watts}});
  }
  return fields;
}

void add_lists(const std::vector<Figure>& figures, Result& result) {
  std::vector<Fields> listed;
  std::vector<Fields> rounds(figures.front().seconds.size());
  for (const Figure& figure : figures) {
    listed.push_back(fields_of(figure));
    for (std::size_t round = 0; round < figure.seconds.size(); ++round)
      rounds.at(round).emplace_back(figure.name, figure.seconds[round]);
  }
  result.lists.insert(result.lists.end(), {{"figures", listed}, {"rounds", rounds}});
}

}  // namespace

void add_score(const std::vector<Figure>& all, Result& result) {
  add_lists(all, result);
  std::vector<Figure> figures = all;
  std::erase_if(figures, [](const Figure& figure) { return !figure.limits; });
  const double score = geometric_mean(figures, rate_of) / billion;
  result.metrics.emplace_back("score", score);
  std::vector<double> rounds(figures.front().seconds.size());
  for (std::size_t round = 0; round < rounds.size(); ++round)
    rounds[round] = geometric_mean(figures, [&](const Figure& f) { return f.seconds[round]; });
  add_spread(result.metrics, rounds);
  result.metrics.emplace_back("share_of_limit", geometric_mean(figures, [](const Figure& f) {
                                return nearest_limit(f).of_limit;
                              }));

  const double watts = geometric_mean(figures, [](const Figure& f) { return f.watts.value_or(0); });
  if (watts > 0)
    result.metrics.insert(result.metrics.end(),
                          {{"watts", watts}, {"score_per_kilowatt", 1000 * score / watts}});

  double seconds = 0;
  double bytes = 0;
  for (const Figure& figure : figures) {
    seconds += median(figure.seconds);
    bytes += figure.work.bytes;
  }
  result.metrics.insert(result.metrics.end(),
                        {{"seconds", seconds}, {"bytes_per_second", bytes / seconds}});
}

std::string figure_table(const std::vector<Figure>& figures) {
  std::string lines =
      fmt::format("{:<10} {:<28} {:>6}  {}\n", "problem", "figure of merit, in billions", "spread",
                  "share of the hardware's limit");
  for (const Figure& figure : figures) {
    std::string unit = figure.unit + "/s";
    std::replace(unit.begin(), unit.end(), '_', ' ');
    lines += fmt::format("  {:<8} {:>9.4g} {:<18} {:>5.1f}%  ", figure.name,
                         rate_of(figure) / billion, unit, 100 * spread_of(figure.seconds));
    if (!figure.limits) {
      lines += "outside the score\n";
      continue;
    }
    const Share share = nearest_limit(figure);
    lines += fmt::format("{:>3.0f}% of {}{}\n", 100 * share.of_limit, share.limit,
                         figure.watts ? fmt::format(", at {:.0f} W", *figure.watts) : "");
  }
  return lines;
}

}  // namespace squall::suite
