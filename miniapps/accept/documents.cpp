#include <accept/documents.hpp>

#include <accept/detectors.hpp>

#include <squall/app/machine.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace squall::accept {
namespace {

constexpr std::size_t most_lines = 64;

std::string one_line(std::string words) {
  std::replace_if(
      words.begin(), words.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return words;
}

}  // namespace

std::string escaped(const std::string& words) {
  std::string safe;
  for (const char letter : one_line(words)) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

std::vector<double> sorted_rates(const Findings& findings, std::size_t metric) {
  std::vector<double> values;
  for (const Rates& rates : findings.rates) {
    if (rates[metric] > 0) values.push_back(rates[metric]);
  }
  std::sort(values.begin(), values.end());
  return values;
}

std::string placement_table(const std::vector<DeviceInfo>& devices) {
  const auto line = [](const auto&... cells) {
    return fmt::format("{:>6}  {:<16} {:<12} {:>7}  {} {}\n", cells...);
  };
  std::string table = line("rank", "host", "cores", "threads", "device", "");
  for (std::size_t rank = 0; rank < std::min(devices.size(), most_lines); ++rank) {
    const DeviceInfo& d = devices[rank];
    table += line(rank, d.host, cores_text(d.cores), d.threads, d.model, d.bus_id);
  }
  return devices.size() > most_lines ? table + "   ...  the report lists every rank\n" : table;
}

std::string summary_table(const Findings& findings) {
  std::string table =
      fmt::format("{:<32}{:>11}{:>11}{:>11}\n", "rate of a rank", "least", "median", "most");
  for (std::size_t m = 0; m < metric_names.size(); ++m) {
    const std::vector<double> v = sorted_rates(findings, m);
    if (!v.empty())
      table += fmt::format("  {:<30}{:>11.3g}{:>11.3g}{:>11.3g}\n", metric_names[m], v.front(),
                           median(v), v.back());
  }
  table += findings.suspects.empty() ? "suspects: none\n" : "suspects\n";
  for (std::size_t n = 0; n < std::min(findings.suspects.size(), most_lines); ++n) {
    const Suspect& s = findings.suspects[n];
    table += fmt::format("  rank {} on {} ({}): {}: {}\n", s.rank, findings.devices[s.rank].host,
                         device_text(findings.devices[s.rank]), s.check, s.reason);
  }
  return table;
}

std::string junit_xml(const Findings& findings) {
  std::string cases;
  int failures = 0;
  int skipped = 0;
  for (const Check& check : findings.checks) {
    cases +=
        fmt::format(R"(    <testcase classname="squall.accept" name="{}">)", escaped(check.name));
    if (check.state == Check::State::failed) {
      ++failures;
      cases += fmt::format(R"(<failure type="{}" message="{}"/>)", name_of(check.on_failure),
                           escaped(check.note));
    } else if (check.state == Check::State::skipped) {
      ++skipped;
      cases += fmt::format(R"(<skipped message="{}"/>)", escaped(check.note));
    }
    cases += "</testcase>\n";
  }
  std::string properties;
  for (const auto& [name, value] : findings.problem) {
    properties +=
        fmt::format(R"(<property name="{}" value="{}"/>)", name, escaped(value_text(value)));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="squall-accept" tests="{}" failures="{}" errors="0" skipped="{}">
    <properties>{}</properties>
{}  </testsuite>
</testsuites>
)",
                     findings.checks.size(), failures, skipped, properties, cases);
}

std::string metrics_txt(const Findings& findings) {
  std::string lines;
  for (const auto& [name, value] : findings.metrics) {
    if (const auto number = number_of(value)) lines += fmt::format("{}={}\n", name, *number);
  }
  return lines;
}

std::string nodecheck_txt(const Findings& findings) {
  struct Node {
    Verdict verdict = Verdict::pass;
    std::string message;
  };
  std::map<std::string, Node> nodes;
  for (const DeviceInfo& device : findings.devices) nodes[device.host];
  for (const Suspect& s : findings.suspects) {
    Node& node = nodes[findings.devices[s.rank].host];
    if (node.verdict != Verdict::wrong) node.verdict = s.verdict;
    node.message += fmt::format("{}rank {} {}: {}", node.message.empty() ? "" : "; ", s.rank,
                                s.check, one_line(s.reason));
  }
  std::string lines;
  for (const auto& [host, node] : nodes) {
    const char* const status = node.verdict == Verdict::pass    ? "SUCCESS"
                               : node.verdict == Verdict::wrong ? "INCORRECT"
                                                                : "PERF-FAIL";
    lines += fmt::format("{} {} {}\n", host, status,
                         node.message.empty() ? "no suspect on this node" : node.message);
  }
  return lines;
}

}  // namespace squall::accept
