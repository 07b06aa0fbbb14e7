#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>

#include <fmt/format.h>

#include <set>

namespace squall::accept {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Squall acceptance report</title><style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 62em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .25em .7em .25em 0; border-bottom: 1px solid #dde2e8 }
.pass { color: #176b37 } .wrong, .slow { color: #b3261e; font-weight: 600 } .skipped { color: #66707c }
svg { display: block; min-width: 20em } circle { fill: #2563a8; opacity: .6 } circle.suspect { fill: #b3261e; opacity: 1 }
line { stroke: #9aa4b0 }
</style></head><body>
)";

/// The cells are HTML already.
std::string row(const std::vector<std::string>& cells, const char* tag = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

std::string section(const char* title, const std::vector<std::string>& columns,
                    const std::string& rows) {
  return rows.empty()
             ? ""
             : fmt::format("<h2>{}</h2>\n<table>{}{}</table>\n", title, row(columns, "th"), rows);
}

/// A dot for each rank, on a line from zero with a tick at the median. Dots that would coincide are
/// drawn once, which keeps the page small for any number of ranks.
std::string strip_plot(const Findings& findings, const Rate& rates, const Spread& spread,
                       const std::set<int>& suspects) {
  const auto place = [&](double rate) {
    return static_cast<int>(5 + 390 * rate / std::max(spread.most, 1.25 * spread.middle));
  };
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 400 26" role="img" aria-label="spread over ranks"><line x1="5" x2="395" y1="13" y2="13"/><line x1="5" x2="5" y1="9" y2="17"/><line x1="{0}" x2="{0}" y1="1" y2="25"/>)",
      place(spread.middle));
  std::set<std::tuple<int, int, bool>> drawn;
  for (int rank = 0; rank < std::ssize(rates.by_rank); ++rank) {
    const double rate = rates.by_rank[rank];
    if (!drawn.emplace(place(rate), rank % 5, suspects.contains(rank)).second) continue;
    svg += fmt::format(
        R"(<circle class="{}" cx="{}" cy="{}" r="3.5"><title>rank {} on {}: {:.3g}</title></circle>)",
        suspects.contains(rank) ? "suspect" : "healthy", place(rate), 7 + 3 * (rank % 5), rank,
        escaped(findings.devices[rank].host), rate);
  }
  return svg + "</svg>";
}

std::string field_rows(const Fields& fields) {
  std::string rows;
  for (const auto& [name, value] : fields) rows += row({name, escaped(value_text(value))});
  return rows;
}

}  // namespace

std::string html_page(const Findings& findings) {
  std::set<int> suspects;
  std::string suspect_rows;
  for (const Suspect& s : findings.suspects) {
    suspects.insert(s.rank);
    const DeviceInfo& device = findings.devices[s.rank];
    suspect_rows += row({std::to_string(s.rank), escaped(device.host), escaped(device_text(device)),
                         s.check, escaped(s.reason)});
  }
  std::string spread_rows;
  for (const Rate& rate : findings.rates()) {
    const Spread spread(rate.by_rank);
    spread_rows +=
        row({rate.name, fmt::format("{:.3g}", spread.least), fmt::format("{:.3g}", spread.middle),
             fmt::format("{:.3g}", spread.most), strip_plot(findings, rate, spread, suspects)});
  }
  std::string check_rows;
  for (const Check& check : findings.checks) {
    const char* const state =
        check.state == Check::State::skipped
            ? "skipped"
            : name_of(check.state == Check::State::passed ? Verdict::pass : check.on_failure);
    check_rows += row(
        {check.name, fmt::format(R"(<span class="{0}">{0}</span>)", state), escaped(check.note)});
  }
  std::string device_rows;
  for (const auto& [kind, ranks] : group_by_kind(findings.devices))
    device_rows += row({escaped(kind), cores_text(ranks)});

  const bool injected = std::any_of(findings.problem.begin(), findings.problem.end(),
                                    [](const auto& field) { return field.first == "inject"; });
  return head +
         fmt::format(R"(<h1>Squall acceptance: <span class="{0}">{0}</span>{1}</h1>)",
                     name_of(findings.result().verdict()),
                     injected ? " (with an injected fault)" : "") +
         section("Suspects", {"rank", "host", "device", "check", "reason"}, suspect_rows) +
         section("Spread over ranks",
                 {"rate", "least", "median", "most", "from zero; the tick is the median"},
                 spread_rows) +
         section("Checks", {"check", "result", "note"}, check_rows) +
         section("Devices", {"kind", "ranks"}, device_rows) +
         section("Figures", {"name", "value"}, field_rows(findings.metrics)) +
         section("Run", {"setting", "value"},
                 field_rows(findings.problem) + field_rows(findings.build)) +
         "</body></html>\n";
}

}  // namespace squall::accept
