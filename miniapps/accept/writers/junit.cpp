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

}  // namespace squall::accept
