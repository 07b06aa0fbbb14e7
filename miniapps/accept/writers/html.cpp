#include <accept/contract/quantities.hpp>
#include <accept/judging/coverage.hpp>
#include <accept/writers/charts.hpp>
#include <accept/writers/tables.hpp>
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
.pass, .met { color: #176b37 } .wrong, .slow, .missed { color: #b3261e; font-weight: 600 }
.incomplete, .not { color: #9a5b00; font-weight: 600 } .skipped, figcaption { color: #66707c }
figure { margin: .8em 0 } svg { display: block } .strip { min-width: 12em }
circle { fill: #2563a8; opacity: .6 } circle.suspect { fill: #b3261e; opacity: 1 }
line { stroke: #9aa4b0 } .chart line { stroke-width: .4 } text { font-size: 11px; fill: #66707c }
polyline { fill: none; stroke: #2563a8; stroke-width: 1.5 } .band { fill: #2563a8; opacity: .25 }
.pulsed { fill: #dde2e8 } .throttled { fill: #f6cfcb }
#headline { font-size: 1.2em } .amount { white-space: nowrap }
@media print {
  body { font-size: 9pt; max-width: none; margin: 0 } th { position: static } h2 { break-after: avoid }
  .rows, .long { max-height: none; overflow: visible } tr, figure { break-inside: avoid }
  td:last-child { overflow-wrap: anywhere } .amount { white-space: normal } svg { print-color-adjust: exact }
}
</style></head><body>
)";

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

std::string headline_section(const Findings& findings) {
  const Coverage coverage = coverage_of(findings);
  std::string rows;
  for (const auto& [subject, reason] : coverage.not_judged) rows += row({subject, cell_of(reason)});
  return fmt::format("<p id=\"headline\">{}</p>\n", escaped(coverage.headline)) +
         section("Not judged", {"what", "why"}, rows);
}

std::string clause_section(const Findings& findings) {
  std::string rows;
  for (const Fields& clause : findings.clauses) {
    rows += row({escaped(words_of(text_in(clause, "quantity"))), text_in(clause, "source"),
                 cell_of(text_in(clause, "promised")), cell_of(text_in(clause, "measured")),
                 coloured(text_in(clause, "result")), cell_of(text_in(clause, "reason"))});
  }
  return section("Clauses", {"what", "set by", "promised", "worst measured", "result", "note"},
                 rows);
}

/// Every limit on a quantity, with where it comes from.
std::string limits_cell(const Findings& findings, const std::string& name) {
  std::set<std::string> limits;
  for (const Fields& clause : findings.clauses) {
    if (text_in(clause, "quantity") == name && !text_in(clause, "measured").empty())
      limits.insert(text(text_in(clause, "promised"), " (", text_in(clause, "source"), ')'));
  }
  for (const Fields& threshold : findings.thresholds) {
    const std::optional<Value> limit = field(threshold, "limit");
    if (limit && text_in(threshold, "quantity") == name && field(threshold, "peers"))
      limits.insert(text("at least ", amount_text(quantity_of(name), *limit), " (peers)"));
  }
  return limits.empty() ? "none" : cell_of(comma_list({limits.begin(), limits.end()}));
}

std::string figure_section(const Findings& findings) {
  std::string rows;
  for (const auto& [name, value] : findings.metrics)
    rows += row({escaped(words_of(name)), amount_cell(name, value), limits_cell(findings, name)});
  return section("Figures", {"what", "value", "limit"}, rows);
}

/// Each value of each fact, with the hosts that have it.
std::string inventory_section(const Findings& findings) {
  constexpr std::size_t most_values = 8;
  std::map<std::string, std::map<std::string, std::vector<std::string>>> hosts;
  for (const Fields& host : findings.inventory) {
    for (const auto& [name, value] : host) {
      if (name != "host") hosts[name][amount_cell(name, value)].push_back(text_in(host, "host"));
    }
  }
  std::string rows;
  for (const auto& [name, values] : hosts) {
    if (values.size() > most_values) {
      rows += row({escaped(words_of(name)), text(values.size(), " values"), "see the JSON report"});
      continue;
    }
    for (const auto& [value, names] : values) {
      rows += row({escaped(words_of(name)), value,
                   names.size() == findings.inventory.size() ? "all" : cell_of(comma_list(names))});
    }
  }
  return section("Hardware and software", {"what", "value", "hosts"}, rows);
}

std::string spread_section(const Findings& findings) {
  std::set<int> suspects;
  for (const Failure& failure : findings.failures) {
    for (const auto& [rank, reason] : failure.blame.suspects) suspects.insert(rank);
  }
  std::string rows;
  for (const Rate& rate : findings.rates()) {
    const Spread spread(rate.by_rank);
    const Quantity quantity = quantity_of(rate.name);
    const auto shown = [&](double value) { return plain_number(value / quantity.scale); };
    rows += row({escaped(quantity.words), shown(spread.least), shown(spread.middle),
                 shown(spread.most), quantity.unit, limits_cell(findings, rate.name),
                 strip_plot(findings, rate, suspects)});
  }
  return section(
      "Spread over ranks",
      {"what", "least", "median", "most", "unit", "limit", "from zero; the tick is the median"},
      rows);
}

/// The least and the most of each reading, and the first rank that has the most.
std::string counter_section(const Findings& findings) {
  struct Extremes {
    Value least;
    Value most;
    const Fields* rank;
  };
  std::map<std::string, Extremes> readings;
  for (const Fields& rank : findings.counters) {
    for (const auto& [name, value] : rank) {
      if (name == "rank" || name == "host" || name == "device") continue;
      Extremes& known = readings.emplace(name, Extremes{value, value, &rank}).first->second;
      known.least = std::min(known.least, value);
      if (value > known.most) known = {known.least, value, &rank};
    }
  }
  std::string rows;
  for (const auto& [name, found] : readings) {
    const std::string where =
        text("rank ", text_in(*found.rank, "rank"), " on ", text_in(*found.rank, "host"));
    rows += row({escaped(words_of(name)), amount_cell(name, found.least),
                 amount_cell(name, found.most), found.least == found.most ? "" : escaped(where)});
  }
  return section("Counters", {"what", "least", "most", "where the most is"}, rows);
}

std::string check_section(const Findings& findings) {
  std::string rows;
  for (const Check& check : findings.checks) {
    const char* const state =
        check.state == Check::State::skipped
            ? "skipped"
            : name_of(check.state == Check::State::passed ? Verdict::pass : check.on_failure);
    rows += row({escaped(words_of(check.name)), coloured(state), cell_of(check.note)});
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
         headline_section(findings) + node_section(findings) +
         list_section("Suspects", findings.suspect_rows()) +
         list_section("Failures for which no rank is blamed", findings.doubt_rows()) +
         (charts.empty() ? "" : "<h2>The soak over time</h2>\n" + charts) +
         clause_section(findings) + spread_section(findings) + check_section(findings) +
         list_section("Dips", findings.dips) + list_section("Thresholds", findings.thresholds) +
         counter_section(findings) + section("Devices", {"kind", "ranks"}, device_rows) +
         inventory_section(findings) + figure_section(findings) +
         section("Run", {"setting", "value"},
                 field_rows(findings.run) + field_rows(findings.problem) +
                     field_rows(Machine::build())) +
         "</body></html>\n";
}

}  // namespace squall::accept
