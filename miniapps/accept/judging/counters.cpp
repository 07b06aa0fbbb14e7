#include <accept/judging/counters.hpp>

#include <accept/judging/speed.hpp>

#include <squall/runtime/table.hpp>

#include <algorithm>
#include <set>

namespace squall::accept {
namespace {

using Counter = Counters::Reading Counters::*;

constexpr std::uint64_t faulty_reasons =
    Counters::too_hot | Counters::hardware_slowdown | Counters::power_brake;

std::string reasons_text(std::uint64_t reasons) {
  std::vector<std::string> names;
  if ((reasons & Counters::power_cap) != 0) names.emplace_back("power cap");
  if ((reasons & Counters::too_hot) != 0) names.emplace_back("too hot");
  if ((reasons & Counters::hardware_slowdown) != 0) names.emplace_back("hardware slowdown");
  if ((reasons & Counters::power_brake) != 0) names.emplace_back("power brake");
  return names.empty() ? "none" : comma_list(names);
}

double growth_of(const CounterLog& log, Counter counter) {
  const Counters::Reading before = log.before.*counter;
  return before ? (log.latest.*counter).value_or(*before) - *before : 0;
}

std::string memory_errors(const CounterLog& log, Counter uncorrected, Counter corrected) {
  if (const double count = growth_of(log, uncorrected); count > 0)
    return text(count, " errors in its memory could not be corrected during the run");
  if (const double count = growth_of(log, corrected); count > most_corrected_errors)
    return text(count, " errors in its memory were corrected during the run");
  return "";
}

std::string gpu_memory_fault(const CounterLog& log) {
  return memory_errors(log, &Counters::uncorrected_errors, &Counters::corrected_errors);
}

std::string host_memory_fault(const CounterLog& log) {
  return memory_errors(log, &Counters::host_uncorrected_errors, &Counters::host_corrected_errors);
}

std::string chip_fault(const CounterLog& log) {
  const double in_links = growth_of(log, &Counters::link_errors);
  const double count = in_links > 0 ? in_links : growth_of(log, &Counters::chip_errors);
  if (count <= 0) return "";
  return text(count, " errors in its ", in_links > 0 ? "links to other GPUs" : "chip",
              " could not be corrected during the run");
}

std::string remap_fault(const CounterLog& log) {
  if (log.latest.remaps_failed > 0) return "a bad row of its memory could not be remapped";
  if (log.latest.remaps_pending > 0) return "a bad row of its memory is waiting for a reset";
  const double count = growth_of(log, &Counters::remapped_rows);
  return count > 0 ? text(count, " rows of its memory were remapped during the run") : "";
}

std::string throttle_fault(const CounterLog& log) {
  if (log.slowed_readings <= most_slowed_readings) return "";
  return text("it was throttled in ", log.slowed_readings, " of ", log.readings, " readings (",
              reasons_text(*log.highest.throttle_reasons & faulty_reasons), ")");
}

std::string pcie_fault(const CounterLog& log) {
  const Counters& c = log.highest;
  if (!c.pcie_generation || !c.pcie_width) return "";
  if (c.pcie_generation >= c.best_pcie_generation && c.pcie_width >= c.best_pcie_width) return "";
  return text("under load its link is PCIe ", *c.pcie_generation, " x", *c.pcie_width, ", not ",
              c.best_pcie_generation.value_or(*c.pcie_generation), " x",
              c.best_pcie_width.value_or(*c.pcie_width));
}

/// If most devices of a kind have the same lesser link, that may be how the nodes are built.
void excuse_common_links(CounterCheck& check, const std::vector<DeviceInfo>& devices) {
  std::map<std::pair<std::string, std::string>, std::size_t> alike;
  for (const auto& [rank, reason] : check.blame.suspects) ++alike[{kind_of(devices[rank]), reason}];
  const Groups kinds = group_by_kind(devices);
  std::erase_if(check.blame.suspects, [&](const auto& suspect) {
    const std::string kind = kind_of(devices[suspect.first]);
    const std::size_t count = alike[{kind, suspect.second}];
    if (count < least_peers || 2 * count <= kinds.at(kind).size()) return false;
    check.caveat = text("most devices are alike, which may be by design: ", suspect.second);
    return true;
  });
}

}  // namespace

void CounterLog::add(const Counters& now) {
  if (readings++ == 0) before = now;
  // A GPU that has dropped off its bus answers nothing, and its last counts must not be lost.
  for (const Counter count :
       {&Counters::corrected_errors, &Counters::uncorrected_errors, &Counters::remapped_rows,
        &Counters::remaps_pending, &Counters::remaps_failed, &Counters::host_corrected_errors,
        &Counters::host_uncorrected_errors, &Counters::link_errors, &Counters::chip_errors,
        &Counters::celsius}) {
    if (now.*count) latest.*count = now.*count;
  }
  for (const Counter level :
       {&Counters::pcie_generation, &Counters::pcie_width, &Counters::best_pcie_generation,
        &Counters::best_pcie_width, &Counters::celsius, &Counters::watts, &Counters::watts_allowed,
        &Counters::megahertz, &Counters::utilization}) {
    highest.*level = std::max(highest.*level, now.*level);
  }
  if (now.throttle_reasons) {
    highest.throttle_reasons = highest.throttle_reasons.value_or(0) | *now.throttle_reasons;
    slowed_readings += (*now.throttle_reasons & faulty_reasons) != 0 ? 1 : 0;
  }
  sum_of_watts += now.watts.value_or(0);
  sum_of_utilization += now.utilization.value_or(0);
}

Fields CounterLog::fields() const {
  Fields row;
  const auto add_if_known = [&](const std::string& name, Counters::Reading value) {
    if (value) row.emplace_back(name, *value);
  };
  for (const auto& [name, counter] : std::initializer_list<std::pair<const char*, Counter>>{
           {"corrected_errors", &Counters::corrected_errors},
           {"uncorrected_errors", &Counters::uncorrected_errors},
           {"link_errors", &Counters::link_errors},
           {"chip_errors", &Counters::chip_errors},
           {"remapped_rows", &Counters::remapped_rows},
           {"host_corrected_errors", &Counters::host_corrected_errors},
           {"host_uncorrected_errors", &Counters::host_uncorrected_errors},
           {"celsius", &Counters::celsius}}) {
    add_if_known(text(name, "_before"), before.*counter);
    add_if_known(text(name, "_after"), latest.*counter);
  }
  add_if_known("highest_celsius", highest.celsius);
  add_if_known("highest_watts", highest.watts);
  add_if_known("watts_allowed", highest.watts_allowed);
  add_if_known("highest_megahertz", highest.megahertz);
  add_if_known("pcie_generation", highest.pcie_generation);
  add_if_known("pcie_width", highest.pcie_width);
  if (highest.throttle_reasons)
    row.emplace_back("throttle_reasons", reasons_text(*highest.throttle_reasons));
  return row;
}

std::vector<CounterCheck> judge_counters(const std::vector<CounterLog>& by_rank,
                                         const std::vector<DeviceInfo>& devices, bool been_loaded) {
  std::vector<CounterCheck> checks;
  const auto judge = [&](const char* name, Verdict verdict, auto counter, const char* source,
                         std::string (*fault)(const CounterLog&), bool once_a_host = false) {
    CounterCheck& check = checks.emplace_back(CounterCheck{name, verdict, {}, ""});
    std::set<std::string> hosts;
    int without = 0;
    for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
      without += by_rank[rank].before.*counter ? 0 : 1;
      if (once_a_host && !hosts.insert(devices[rank].host).second) continue;
      const std::string reason = fault(by_rank[rank]);
      if (!reason.empty()) check.blame.suspects.emplace_back(rank, reason);
    }
    if (without > 0)
      check.caveat = text(without, " of ", by_rank.size(), " ranks have no counter from ", source);
  };
  const char* const gpu = "NVML or amdgpu";
  judge("ecc", Verdict::wrong, &Counters::uncorrected_errors, gpu, gpu_memory_fault);
  const auto is_off = [](const CounterLog& log) { return log.before.ecc_is_off; };
  if (const auto off = std::ranges::count_if(by_rank, is_off); off > 0)
    checks.back().caveat = text("ECC is switched off for ", off, " of ", by_rank.size(), " ranks");
  if (std::ranges::any_of(by_rank, [](const CounterLog& log) {
        return log.before.chip_errors || log.before.link_errors;
      }))
    judge("gpu_errors", Verdict::wrong, &Counters::chip_errors, "amdgpu", chip_fault);
  judge("remapped_rows", Verdict::wrong, &Counters::remapped_rows, gpu, remap_fault);
  judge("throttling", Verdict::slow, &Counters::throttle_reasons, "NVML", throttle_fault);
  judge("host_ecc", Verdict::wrong, &Counters::host_uncorrected_errors, "EDAC", host_memory_fault,
        /*once_a_host=*/true);
  if (been_loaded) {
    judge("pcie", Verdict::slow, &Counters::pcie_width, gpu, pcie_fault);
    excuse_common_links(checks.back(), devices);
  }
  return checks;
}

}  // namespace squall::accept
