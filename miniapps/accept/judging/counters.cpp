#include <accept/judging/counters.hpp>

#include <accept/judging/speed.hpp>

#include <squall/runtime/table.hpp>

#include <algorithm>
#include <set>

namespace squall::accept {
namespace {

std::string memory_errors(const CounterLog& log, Counter uncorrected, Counter corrected) {
  if (const double count = log.growth_of(uncorrected); count > 0)
    return text(count, " errors in its memory could not be corrected during the run");
  if (const double count = log.growth_of(corrected); count > most_corrected_errors)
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
  const double in_links = log.growth_of(&Counters::link_errors);
  const double count = in_links > 0 ? in_links : log.growth_of(&Counters::chip_errors);
  if (count <= 0) return "";
  return text(count, " errors in its ", in_links > 0 ? "links to other GPUs" : "chip",
              " could not be corrected during the run");
}

std::string remap_fault(const CounterLog& log) {
  if (log.latest.remaps_failed > 0) return "a bad row of its memory could not be remapped";
  if (log.latest.remaps_pending > 0) return "a bad row of its memory is waiting for a reset";
  const double count = log.growth_of(&Counters::remapped_rows);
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

std::string xid_fault(const CounterLog& log) {
  if (!(log.latest.xid_events > 0)) return "";
  return text("its driver has announced ", *log.latest.xid_events,
              " faults, of which the last is Xid ", log.latest.last_xid.value_or(0));
}

/// For the links of one `kind`, from how many are up, how often they were lost, and their errors.
std::string cable_fault(const CounterLog& log, const char* kind, Counter up, Counter losses,
                        Counter errors) {
  if (const double count = -log.growth_of(up); count > 0)
    return text(count, " of its ", kind, " went down during the run");
  if (const double count = log.growth_of(losses); count > 0)
    return text("its ", kind, " had to be trained again ", count, " times during the run");
  const double count = log.growth_of(errors);
  return count > most_corrected_errors
             ? text("its ", kind, " had ", count, " errors during the run")
             : "";
}

std::string nvlink_fault(const CounterLog& log) {
  return cable_fault(log, "NVLinks", &Counters::nvlinks, &Counters::nvlink_recoveries,
                     &Counters::nvlink_errors);
}

std::string port_fault(const CounterLog& log) {
  return cable_fault(log, "InfiniBand ports", &Counters::ports, &Counters::port_losses,
                     &Counters::port_errors);
}

/// Links may be unused and power may be capped by design, so only its peers can show that a rank
/// has too little. It is held to the amount that at least half of them reach.
void blame_lesser(CounterCheck& check, const std::vector<CounterLog>& by_rank,
                  const std::vector<DeviceInfo>& devices, const char* what,
                  const std::function<Counters::Reading(const CounterLog&)>& amount_of) {
  std::map<int, std::string> blamed(check.blame.suspects.begin(), check.blame.suspects.end());
  for (const auto& [kind, ranks] : group_by_kind(devices)) {
    std::vector<double> amounts;
    for (const int rank : ranks) {
      if (const auto amount = amount_of(by_rank[rank])) amounts.push_back(*amount);
    }
    if (amounts.empty()) continue;
    std::ranges::sort(amounts);
    const double usual = amounts[amounts.size() / 2];
    for (const int rank : ranks) {
      if (const auto own = amount_of(by_rank[rank]); own && *own < 0.99 * usual)
        blamed.emplace(rank, text("it has ", *own, what, ", where its peers have ", usual));
    }
  }
  check.blame.suspects.assign(blamed.begin(), blamed.end());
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
  const auto any_has = [&](Counter counter) {
    return std::ranges::any_of(by_rank,
                               [&](auto& log) { return (log.before.*counter).has_value(); });
  };
  if (any_has(&Counters::chip_errors) || any_has(&Counters::link_errors))
    judge("gpu_errors", Verdict::wrong, &Counters::chip_errors, "amdgpu", chip_fault);
  judge("remapped_rows", Verdict::wrong, &Counters::remapped_rows, gpu, remap_fault);
  judge("throttling", Verdict::slow, &Counters::throttle_reasons, "NVML", throttle_fault);
  judge("host_ecc", Verdict::wrong, &Counters::host_uncorrected_errors, "EDAC", host_memory_fault,
        /*once_a_host=*/true);
  if (any_has(&Counters::xid_events))
    judge("xid", Verdict::wrong, &Counters::xid_events, "NVML", xid_fault);
  if (any_has(&Counters::nvlinks)) {
    judge("nvlink", Verdict::slow, &Counters::nvlinks, "NVML", nvlink_fault);
    blame_lesser(checks.back(), by_rank, devices, " NVLinks up",
                 [](const CounterLog& log) { return log.latest.nvlinks; });
    if (std::ranges::none_of(by_rank, [](auto& log) { return log.latest.nvlinks > 0; }))
      checks.back().caveat = "no NVLink is up, which may be by design";
  }
  if (any_has(&Counters::watts_by_default)) {
    judge("power_limit", Verdict::slow, &Counters::watts_allowed, gpu,
          [](const CounterLog&) { return std::string(); });
    blame_lesser(checks.back(), by_rank, devices, " W as its power limit",
                 [](const CounterLog& log) { return log.least_watts_allowed; });
    for (const CounterLog& log : by_rank) {
      const double usual = log.before.watts_by_default.value_or(0);
      if (const double limit = log.least_watts_allowed.value_or(usual); limit < 0.99 * usual)
        checks.back().caveat = text("a power limit is lowered from ", usual, " to ", limit, " W");
    }
  }
  if (any_has(&Counters::ports)) {
    judge("infiniband", Verdict::slow, &Counters::ports, "InfiniBand", port_fault,
          /*once_a_host=*/true);
    blame_lesser(checks.back(), by_rank, devices, " Gb/s in the InfiniBand ports that are up",
                 [](const CounterLog& log) -> Counters::Reading {
                   return log.latest.port_bits_per_second.value_or(0) / 1e9;
                 });
    if (std::ranges::none_of(by_rank, [](auto& log) { return log.latest.ports > 0; }))
      checks.back().caveat = "no InfiniBand port is up";
  }
  if (been_loaded) {
    judge("pcie", Verdict::slow, &Counters::pcie_width, gpu, pcie_fault);
    excuse_common_links(checks.back(), devices);
  }
  return checks;
}

}  // namespace squall::accept
