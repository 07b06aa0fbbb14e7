// The two files that the OLCF's test harness reads.

#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <fmt/format.h>

namespace squall::accept {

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
