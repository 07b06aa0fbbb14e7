#include <accept/judging/counter_log.hpp>

#include <squall/runtime/table.hpp>

#include <algorithm>
#include <cmath>

namespace squall::accept {

std::string reasons_text(std::uint64_t reasons) {
  std::vector<std::string> names;
  if ((reasons & Counters::power_cap) != 0) names.emplace_back("power cap");
  if ((reasons & Counters::too_hot) != 0) names.emplace_back("too hot");
  if ((reasons & Counters::hardware_slowdown) != 0) names.emplace_back("hardware slowdown");
  if ((reasons & Counters::power_brake) != 0) names.emplace_back("power brake");
  return names.empty() ? "none" : comma_list(names);
}

void take_counts(Counters& all, const Counters& more) {
  for (const Counter count :
       {&Counters::corrected_errors, &Counters::uncorrected_errors, &Counters::remapped_rows,
        &Counters::remaps_pending, &Counters::remaps_failed, &Counters::host_corrected_errors,
        &Counters::host_uncorrected_errors, &Counters::link_errors, &Counters::chip_errors,
        &Counters::xid_events, &Counters::last_xid, &Counters::nvlinks,
        &Counters::nvlink_recoveries, &Counters::nvlink_errors, &Counters::ports,
        &Counters::port_bits_per_second, &Counters::port_losses, &Counters::port_errors,
        &Counters::celsius}) {
    if (more.*count) all.*count = more.*count;
  }
}

void CounterLog::add(const Counters& now) {
  if (readings++ == 0) before = now;
  // A GPU that has dropped off its bus answers nothing, and its last counts must not be lost.
  take_counts(latest, now);
  if (now.watts_allowed)
    least_watts_allowed = std::min(least_watts_allowed.value_or(INFINITY), *now.watts_allowed);
  for (const Counter level :
       {&Counters::pcie_generation, &Counters::pcie_width, &Counters::best_pcie_generation,
        &Counters::best_pcie_width, &Counters::celsius, &Counters::watts, &Counters::megahertz,
        &Counters::utilization}) {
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
           {"nvlink_recoveries", &Counters::nvlink_recoveries},
           {"nvlink_errors", &Counters::nvlink_errors},
           {"port_losses", &Counters::port_losses},
           {"port_errors", &Counters::port_errors},
           {"celsius", &Counters::celsius}}) {
    add_if_known(text(name, "_before"), before.*counter);
    add_if_known(text(name, "_after"), latest.*counter);
  }
  add_if_known("highest_celsius", highest.celsius);
  add_if_known("highest_watts", highest.watts);
  add_if_known("watts_allowed", least_watts_allowed);
  add_if_known("watts_by_default", before.watts_by_default);
  add_if_known("earlier_corrected_errors",
               std::max(before.lifetime_corrected_errors, before.corrected_errors));
  add_if_known("earlier_uncorrected_errors",
               std::max(before.lifetime_uncorrected_errors, before.uncorrected_errors));
  add_if_known("xid_events", latest.xid_events);
  add_if_known("last_xid", latest.last_xid);
  add_if_known("nvlinks", latest.nvlinks);
  add_if_known("ports", latest.ports);
  add_if_known("highest_megahertz", highest.megahertz);
  add_if_known("pcie_generation", highest.pcie_generation);
  add_if_known("pcie_width", highest.pcie_width);
  if (highest.throttle_reasons)
    row.emplace_back("throttle_reasons", reasons_text(*highest.throttle_reasons));
  return row;
}

}  // namespace squall::accept
