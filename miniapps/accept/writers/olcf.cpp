// The two files that the OLCF's test harness reads.

#include <accept/judging/coverage.hpp>
#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <fmt/format.h>

namespace squall::accept {

std::string metrics_txt(const Findings& findings) {
  std::string lines;
  for (const auto& [name, value] : findings.metrics) {
    if (const auto number = number_of(value)) lines += fmt::format("{}={}\n", name, *number);
  }
  const Coverage coverage = coverage_of(findings);
  lines += fmt::format("speed_judged={:d}\n", coverage.speed_judged);
  for (auto [subject, reason] : coverage.not_judged) {
    for (char& letter : subject)
      letter =
          letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    lines += fmt::format("not_judged_{}=1\n", subject);
  }
  return lines;
}

std::string nodecheck_txt(const Findings& findings) {
  const std::string injected = findings.injection();
  const std::string mark = injected.empty() ? "" : "[injected " + injected + "] ";
  const std::string judged = one_line(coverage_of(findings).in_full());
  std::string lines;
  for (const Node& node : findings.nodes()) {
    // The harness has no status for a node that was not tested to the end. It would record any
    // that it knows as a result, and fails on any other, so such a line is a comment.
    const bool untested = node.verdict != Verdict::pass && !node.suspect;
    const char* const status = untested                         ? "INCOMPLETE"
                               : node.verdict == Verdict::pass  ? "SUCCESS"
                               : node.verdict == Verdict::wrong ? "INCORRECT"
                               : node.verdict == Verdict::slow  ? "PERF-FAIL"
                                                                : "HW-FAIL";
    lines += fmt::format(
        "{}{} {} {}{}\n", untested ? "#" : "", node.host, status, mark,
        node.reason.empty() ? "no suspect on this node; " + judged : one_line(node.reason));
  }
  return lines.empty() ? "#all INCOMPLETE the run did not reach its first check\n" : lines;
}

bool is_nodecheck_txt(std::string_view head) {
  const std::string_view rest = head.substr(std::min(head.find_first_of(" \n"), head.size()));
  return std::ranges::any_of(
      std::array{" INCOMPLETE ", " SUCCESS ", " INCORRECT ", " PERF-FAIL ", " HW-FAIL "},
      [&](const char* status) { return rest.starts_with(status); });
}

}  // namespace squall::accept
