#include <suite/figures.hpp>

#include <squall/app/report/spread.hpp>
#include <squall/math/detail/median.hpp>

#include <fmt/format.h>

#include <cmath>

namespace squall::suite {
namespace {

constexpr double billion = 1e9;

double rate_of(const Figure& figure) { return figure.work.amount / median(figure.seconds); }

struct Share {
  double of_limit;
  const char* limit;
};

/// On a roofline, the limit is that of which a kernel uses the larger share.
Share share_of(const Figure& figure) {
  const double seconds = median(figure.seconds);
  const double of_bandwidth = figure.work.bytes / seconds / figure.copy_bandwidth;
  const double of_arithmetic = figure.work.flops / seconds / figure.peak_flops;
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
  Fields fields{{"name", figure.name},
                {"work", figure.description},
                {"unit", figure.unit + "_per_second"},
                {"rate", rate_of(figure)}};
  add_spread(fields, figure.seconds);
  fields.insert(fields.end(), {{"share_of_limit", share_of(figure).of_limit},
                               {"limit", share_of(figure).limit},
                               {"bytes_per_second", figure.work.bytes / seconds},
                               {"flops_per_second", figure.work.flops / seconds},
                               {"copy_bytes_per_second", figure.copy_bandwidth},
                               {"peak_flops_per_second", figure.peak_flops},
                               {"working_bytes", figure.work.working_bytes}});
  if (figure.watts) {
    fields.insert(fields.end(), {{"watts", *figure.watts},
                                 {"joules", *figure.watts * seconds},
                                 {"work_per_joule", rate_of(figure) / *figure.watts}});
  }
  return fields;
}

}  // namespace

void add_score(const std::vector<Figure>& figures, Result& result) {
  const double score = geometric_mean(figures, rate_of) / billion;
  result.metrics.emplace_back("score", score);
  std::vector<double> rounds(figures.front().seconds.size());
  for (std::size_t round = 0; round < rounds.size(); ++round)
    rounds[round] = geometric_mean(figures, [&](const Figure& f) { return f.seconds[round]; });
  add_spread(result.metrics, rounds);
  result.metrics.emplace_back("share_of_limit", geometric_mean(figures, [](const Figure& f) {
                                return share_of(f).of_limit;
                              }));

  const double watts = geometric_mean(figures, [](const Figure& f) { return f.watts.value_or(0); });
  if (watts > 0)
    result.metrics.insert(result.metrics.end(),
                          {{"watts", watts}, {"score_per_kilowatt", 1000 * score / watts}});

  double seconds = 0;
  double bytes = 0;
  std::vector<Fields> listed;
  for (const Figure& figure : figures) {
    seconds += median(figure.seconds);
    bytes += figure.work.bytes;
    listed.push_back(fields_of(figure));
  }
  result.metrics.insert(result.metrics.end(),
                        {{"seconds", seconds}, {"bytes_per_second", bytes / seconds}});
  result.lists.emplace_back("figures", listed);
}

std::string figure_table(const std::vector<Figure>& figures) {
  std::string lines =
      fmt::format("{:<10} {:<28} {:>6}  {}\n", "problem", "figure of merit, in billions", "spread",
                  "share of the hardware's limit");
  for (const Figure& figure : figures) {
    std::string unit = figure.unit + "/s";
    std::replace(unit.begin(), unit.end(), '_', ' ');
    const Share share = share_of(figure);
    lines += fmt::format("  {:<8} {:>9.4g} {:<18} {:>5.1f}%  {:>3.0f}% of {}{}\n", figure.name,
                         rate_of(figure) / billion, unit, 100 * spread_of(figure.seconds),
                         100 * share.of_limit, share.limit,
                         figure.watts ? fmt::format(", at {:.0f} W", *figure.watts) : "");
  }
  return lines;
}

}  // namespace squall::suite
