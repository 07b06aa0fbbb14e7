#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

constexpr std::size_t most_lines = 64;

}  // namespace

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
  for (const Rate& rate : findings.rates()) {
    const Spread spread(rate.by_rank);
    table += fmt::format("  {:<30}{:>11.3g}{:>11.3g}{:>11.3g}\n", rate.name, spread.least,
                         spread.middle, spread.most);
  }
  table += findings.suspects.empty() ? "suspects: none\n" : "suspects\n";
  for (std::size_t n = 0; n < std::min(findings.suspects.size(), most_lines); ++n) {
    const Suspect& s = findings.suspects[n];
    table += fmt::format("  rank {} on {} ({}): {}: {}\n", s.rank, findings.devices[s.rank].host,
                         device_text(findings.devices[s.rank]), s.check, s.reason);
  }
  return table;
}

}  // namespace squall::accept
