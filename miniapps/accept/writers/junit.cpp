#include <accept/judging/coverage.hpp>
#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <fmt/format.h>

namespace squall::accept {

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
  const auto add_property = [&](const std::string& name, const std::string& value) {
    properties += fmt::format(R"(<property name="{}" value="{}"/>)", name, escaped(value));
  };
  const Coverage coverage = coverage_of(findings);
  add_property("headline", coverage.headline);
  for (const Fields* const fields : {&findings.problem, &findings.run}) {
    for (const auto& [name, value] : *fields) add_property(name, value_text(value));
  }
  for (std::size_t n = 0; n < findings.thresholds.size(); ++n) {
    std::string words;
    for (const auto& [name, value] : findings.thresholds[n])
      words += fmt::format("{}{}: {}", words.empty() ? "" : "; ", name, value_text(value));
    add_property(fmt::format("threshold_{}", n + 1), words);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="squall-accept" tests="{}" failures="{}" errors="0" skipped="{}">
    <properties>{}</properties>
{}    <system-out>{}</system-out>
  </testsuite>
</testsuites>
)",
                     findings.checks.size(), failures, skipped, properties, cases,
                     escaped(coverage.in_full()));
}

}  // namespace squall::accept
