#include <accept/writers/charts.hpp>
#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/runtime/table.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Squall acceptance report</title><style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 62em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.15em; margin: 1.6em 0 .4em }
.rows { max-height: 38em; overflow: auto } table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .25em .7em .25em 0; border-bottom: 1px solid #dde2e8 }
th { position: sticky; top: 0; background: white }
.long { max-height: 6em; overflow: auto; overflow-wrap: anywhere }
.pass { color: #176b37 } .wrong, .slow { color: #b3261e; font-weight: 600 }
.incomplete { color: #9a5b00; font-weight: 600 } .skipped, figcaption { color: #66707c }
figure { margin: .8em 0 } svg { display: block } .strip { min-width: 20em }
circle { fill: #2563a8; opacity: .6 } circle.suspect { fill: #b3261e; opacity: 1 }
line { stroke: #9aa4b0 } .chart line { stroke-width: .4 } text { font-size: 11px; fill: #66707c }
polyline { fill: none; stroke: #2563a8; stroke-width: 1.5 } .band { fill: #2563a8; opacity: .25 }
.pulsed { fill: #dde2e8 } .throttled { fill: #f6cfcb }
</style></head><body>
)";

/// The cells are HTML already.
std::string row(const std::vector<std::string>& cells, const char* tag = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

std::string section(const std::string& title, const std::vector<std::string>& columns,
                    const std::string& rows) {
  if (rows.empty()) return "";
  return fmt::format("<h2>{}</h2>\n<div class=\"rows\"><table>{}{}</table></div>\n", title,
                     row(columns, "th"), rows);
}

/// A list of ten thousand hosts gets a box of its own to scroll in.
std::string cell_of(const Value& value) {
  const std::string words = escaped(value_text(value));
  return words.size() > 400 ? "<div class=\"long\">" + words + "</div>" : words;
}

/// One of the report's lists, with a column for each name that occurs in it.
std::string list_section(const std::string& title, Rows rows) {
  constexpr std::size_t most_rows = 500;
  const std::size_t count = rows.size();
  rows.resize(std::min(count, most_rows));
  std::vector<std::string> columns;
  for (const Fields& fields : rows) {
    for (const auto& [name, value] : fields) {
      if (std::count(columns.begin(), columns.end(), name) == 0) columns.push_back(name);
    }
  }
  std::string html;
  for (const Fields& fields : rows) {
    std::vector<std::string> cells(columns.size());
    for (const auto& [name, value] : fields)
      cells[std::find(columns.begin(), columns.end(), name) - columns.begin()] = cell_of(value);
    html += row(cells);
  }
  for (std::string& column : columns) std::replace(column.begin(), column.end(), '_', ' ');
  return section(title, columns, html) +
         (count > most_rows
              ? fmt::format("<p>These are {} of {}. The JSON report has them all.</p>\n", most_rows,
                            count)
              : "");
}

std::string field_rows(const Fields& fields) {
  std::string rows;
  for (const auto& [name, value] : fields) rows += row({name, cell_of(value)});
  return rows;
}

std::string coloured(const char* state) {
  return fmt::format(R"(<span class="{0}">{0}</span>)", state);
}

std::string node_section(const Findings& findings) {
  std::map<std::string, std::vector<std::string>> by_result;
  for (const Node& node : findings.nodes()) {
    const char* const role = node.suspect ? ", suspect" : "";
    by_result[coloured(name_of(node.verdict)) + role].push_back(node.host);
  }
  std::string rows;
  for (const auto& [result, hosts] : by_result)
    rows += row({result, std::to_string(hosts.size()), cell_of(comma_list(hosts))});
  return section("Nodes", {"result", "count", "hosts"}, rows);
}

std::string spread_section(const Findings& findings) {
  std::set<int> suspects;
  for (const Failure& failure : findings.failures) {
    for (const auto& [rank, reason] : failure.blame.suspects) suspects.insert(rank);
  }
  std::string rows;
  for (const Rate& rate : findings.rates()) {
    const Spread spread(rate.by_rank);
    rows +=
        row({rate.name, fmt::format("{:.3g}", spread.least), fmt::format("{:.3g}", spread.middle),
             fmt::format("{:.3g}", spread.most), strip_plot(findings, rate, suspects)});
  }
  return section("Spread over ranks",
                 {"rate", "least", "median", "most", "from zero; the tick is the median"}, rows);
}

std::string check_section(const Findings& findings) {
  std::string rows;
  for (const Check& check : findings.checks) {
    const char* const state =
        check.state == Check::State::skipped
            ? "skipped"
            : name_of(check.state == Check::State::passed ? Verdict::pass : check.on_failure);
    rows += row({check.name, coloured(state), cell_of(check.note)});
  }
  return section("Checks", {"check", "result", "note"}, rows);
}

}  // namespace

std::string html_page(const Findings& findings) {
  std::string device_rows;
  for (const auto& [kind, ranks] : group_by_kind(findings.devices))
    device_rows += row({escaped(kind), cell_of(cores_text(ranks))});
  const std::string injected = findings.injection();
  const std::string charts = soak_charts(findings.soak);

  return head +
         fmt::format("<h1>Squall acceptance: {}{}</h1>\n", coloured(name_of(findings.verdict())),
                     injected.empty() ? "" : " (with an injected fault)") +
         node_section(findings) + list_section("Suspects", findings.suspect_rows()) +
         list_section("Failures for which no rank is blamed", findings.doubt_rows()) +
         (charts.empty() ? "" : "<h2>The soak over time</h2>\n" + charts) +
         spread_section(findings) + check_section(findings) + list_section("Dips", findings.dips) +
         list_section("Thresholds", findings.thresholds) +
         list_section("Counters", findings.counters) +
         section("Devices", {"kind", "ranks"}, device_rows) +
         section("Figures", {"name", "value"}, field_rows(findings.metrics)) +
         section("Run", {"setting", "value"},
                 field_rows(findings.run) + field_rows(findings.problem) +
                     field_rows(Machine::build())) +
         "</body></html>\n";
}

}  // namespace squall::accept
