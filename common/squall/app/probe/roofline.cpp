#include <squall/app/probe/roofline.hpp>

#include <squall/math/median.hpp>
#include <squall/pool/device_pool.hpp>

#include <algorithm>

namespace squall {

void Limits::add_to(Fields& fields) const {
  fields.insert(fields.end(), {{"traffic", access == Access::reading ? "reading" : "copying"},
                               {"working_bytes", working_bytes},
                               {"limit_bytes_per_second", bandwidth},
                               {"copy_bytes_per_second", copy_bandwidth},
                               {"peak_flops_per_second", peak_flops},
                               {"launch_seconds", launch_seconds}});
}

Limits measure_limits(const std::vector<Traffic>& traffic, const BandwidthProbe& probe,
                      double seconds, const Communicator& comm) {
  const auto best = [&](Access access, double bytes) {
    comm.barrier();
    return comm.sum(probe.best(access, bytes, seconds / static_cast<double>(2 * traffic.size())));
  };
  Limits limits{.access = traffic.at(0).access, .working_bytes = traffic.at(0).working_bytes};
  double seconds_a_byte = 0;
  for (const Traffic& part : traffic) {
    const double copy = best(Access::copying, part.working_bytes);
    if (&part == traffic.data()) limits.copy_bandwidth = copy;
    // A kernel that mostly reads also writes a little, and some hardware does both at once.
    const double read = part.access == Access::reading ? best(part.access, part.working_bytes) : 0;
    seconds_a_byte += part.share / std::max(copy, read);
  }
  limits.bandwidth = 1 / seconds_a_byte;
  comm.barrier();
  limits.peak_flops = comm.sum(multiply_add_rate());
  limits.launch_seconds = comm.max(launch_seconds());
  return limits;
}

Limits median_of(const std::vector<Limits>& measured) {
  Limits typical = measured.at(0);
  for (const auto limit : {&Limits::bandwidth, &Limits::peak_flops, &Limits::copy_bandwidth,
                           &Limits::launch_seconds}) {
    std::vector<double> values(measured.size());
    std::ranges::transform(measured, values.begin(), limit);
    typical.*limit = median(values);
  }
  return typical;
}

void add_hardware_limits(Result& result, const Communicator& comm) {
  if (!comm.any(result.working_bytes > 0)) return;
  if (result.traffic.empty()) result.traffic = {{Access::copying, result.working_bytes}};
  // A short probe may meet a slow moment, which a long run has averaged away.
  const auto metric_or = [&](const char* name, double otherwise) {
    const auto found = std::ranges::find(result.metrics, name, &Fields::value_type::first);
    return found == result.metrics.end() ? otherwise : number_of(found->second).value_or(otherwise);
  };
  const double timed = metric_or("seconds", 0) * metric_or("repeats", 1);
  pool_trim();
  const BandwidthProbe probe(std::min(result.traffic.front().working_bytes, largest_probe));
  const Limits limits = measure_limits(result.traffic, probe, std::min(timed / 2, 0.5), comm);
  limits.add_to(result.metrics);
  result.metrics.emplace_back("share_of_bandwidth",
                              result.metric("bytes_per_second") / limits.bandwidth);
}

}  // namespace squall
