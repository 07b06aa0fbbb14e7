#include <accept/contract/quantities.hpp>
#include <accept/writers/text.hpp>
#include <accept/writers/writers.hpp>

#include <squall/app/report/machine.hpp>

#include <fmt/format.h>

namespace squall::accept {
namespace {

constexpr std::size_t most_lines = 64;

std::string listed(const std::string& title, const std::vector<std::string>& items) {
  std::string lines = items.empty() ? "" : title + '\n';
  for (std::size_t n = 0; n < std::min(items.size(), most_lines); ++n)
    lines += "  " + items[n] + '\n';
  return items.size() > most_lines ? lines + "  ... the report lists them all\n" : lines;
}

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
      fmt::format("{:<46}{:>10}{:>10}{:>10}\n", "measured by each rank", "least", "median", "most");
  for (const Rate& rate : findings.rates()) {
    const Spread spread(rate.by_rank);
    const Quantity quantity = quantity_of(rate.name);
    const auto shown = [&](double value) { return plain_number(value / quantity.scale); };
    table += fmt::format("  {:<44}{:>10}{:>10}{:>10} {}\n", quantity.words, shown(spread.least),
                         shown(spread.middle), shown(spread.most), quantity.unit);
  }
  if (!findings.clauses.empty()) table += "clauses\n";
  for (const Fields& row : findings.clauses) {
    const std::string measured = text_in(row, "measured");
    table += fmt::format("  {:<12}{}: {}; {}\n", text_in(row, "result"), text_in(row, "clause"),
                         text_in(row, "promised"),
                         measured.empty() ? text_in(row, "reason") : "found " + measured);
  }
  std::vector<std::string> suspects;
  std::vector<std::string> doubts;
  for (const auto& [check, verdict, blame] : findings.failures) {
    for (const auto& [rank, reason] : blame.suspects) {
      const DeviceInfo& device = findings.devices[rank];
      suspects.push_back(fmt::format("rank {} on {} ({}): {}: {}", rank, device.host,
                                     device_text(device), check, reason));
    }
    for (const Doubt& doubt : blame.doubts) doubts.push_back(check + ": " + doubt.reason);
  }
  if (!findings.dips.empty())
    table += fmt::format("dips in the soak: {}, which the report lists\n", findings.dips.size());
  return table + (suspects.empty() ? "suspects: none\n" : "") + listed("suspects", suspects) +
         listed("failures for which no rank is blamed", doubts);
}

}  // namespace squall::accept
