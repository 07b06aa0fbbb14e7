#include <accept/writers/charts.hpp>

#include <accept/contract/quantities.hpp>
#include <accept/writers/text.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

std::optional<double> value_in(const Fields& row, const std::string& name) {
  const std::optional<Value> value = field(row, name);
  return value ? number_of(*value) : std::nullopt;
}

struct Chart {
  const char* title;
  const char* line;   // the field of a round to draw
  const char* least;  // the edges of a band around it
  const char* most;
  double scale = 1;
};

std::string time_chart(const Rows& rounds, const Chart& chart) {
  constexpr double left = 60, width = 730, top = 8, height = 140;
  double highest = 0;
  for (const Fields& round : rounds)
    highest = std::max(highest, value_in(round, chart.most).value_or(0));
  if (highest == 0) return "";
  const double seconds = value_in(rounds.back(), "end").value_or(1);
  const auto x = [&](const Fields& round, const char* when) {
    return left + width * value_in(round, when).value_or(0) / seconds;
  };
  const auto y = [&](double value) { return top + height * (1 - value / (1.05 * highest)); };

  std::string svg;
  std::string line;
  std::string band;
  for (const Fields& round : rounds) {
    const double from = x(round, "start");
    const double span = x(round, "end") - from;
    const bool throttled = value_in(round, "throttled_ranks") > 0;
    if (throttled || value_in(round, "pulses") > 0) {
      svg += fmt::format(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.2f}" height="{}"/>)",
                         throttled ? "throttled" : "pulsed", from, top, span, height);
    }
    const std::optional<double> value = value_in(round, chart.line);
    if (!value) continue;
    line += fmt::format("{:.1f},{:.1f} ", from + span / 2, y(*value));
    band += fmt::format("M{0:.1f},{1:.1f}h{2:.2f}V{3:.1f}H{0:.1f}z", from,
                        y(value_in(round, chart.most).value_or(0)), span,
                        y(value_in(round, chart.least).value_or(0)));
  }
  svg += fmt::format(R"(<path class="band" d="{}"/><polyline points="{}"/>)", band, line);
  for (const double share : {0.0, 0.5, 1.0}) {
    svg += fmt::format(
        R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)"
        R"(<text x="{5}" y="{6}" text-anchor="{7}">{8} s</text>)",
        left, left + width, y(share * highest), left - 4,
        plain_number(share * highest / chart.scale), left + share * width, top + height + 16,
        share < 1 ? "middle" : "end", plain_number(share * seconds));
  }
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg class="chart" viewBox="0 0 800 170" role="img" aria-label="{0}">{1}</svg></figure>)",
      chart.title, svg);
}

}  // namespace

std::string strip_plot(const Findings& findings, const Rate& rate, const std::set<int>& suspects) {
  const Spread spread(rate.by_rank);
  const Quantity quantity = quantity_of(rate.name);
  const auto place = [&](double value) {
    return static_cast<int>(5 + 390 * value / std::max(spread.most, 1.25 * spread.middle));
  };
  std::string svg = fmt::format(
      R"(<svg class="strip" viewBox="0 0 400 26" role="img" aria-label="spread over ranks"><line x1="5" x2="395" y1="13" y2="13"/><line x1="5" x2="5" y1="9" y2="17"/><line x1="{0}" x2="{0}" y1="1" y2="25"/>)",
      place(spread.middle));
  // Dots that would coincide are drawn once.
  std::set<std::tuple<int, int, bool>> drawn;
  for (int rank = 0; rank < std::ssize(rate.by_rank); ++rank) {
    const double value = rate.by_rank[rank];
    if (!drawn.emplace(place(value), rank % 5, suspects.contains(rank)).second) continue;
    svg += fmt::format(
        R"(<circle class="{}" cx="{}" cy="{}" r="3.5"><title>rank {} on {}: {}</title></circle>)",
        suspects.contains(rank) ? "suspect" : "healthy", place(value), 7 + 3 * (rank % 5), rank,
        escaped(findings.devices[rank].host), amount_text(quantity, value));
  }
  return svg + "</svg>";
}

std::string soak_charts(const Rows& rounds) {
  if (rounds.empty()) return "";
  return time_chart(rounds,
                    {"Speed of the full load in GFLOP/s: the median rank, in a band from the "
                     "slowest to the fastest",
                     "burn_median", "burn_least", "burn_most", 1e9}) +
         time_chart(rounds, {"Power of the median device in W", "watts", "watts", "watts"}) +
         time_chart(rounds, {"Temperature of the hottest device in degrees Celsius",
                             "highest_celsius", "highest_celsius", "highest_celsius"}) +
         "<p>Rounds with a pulsed load are grey, and those with a throttled device are red.</p>\n";
}

}  // namespace squall::accept
