// Copies within the device, within the host, and between the two.

#include <accept/probes.hpp>
#include <accept/workloads/workload.hpp>

#include <squall/app/probe/limits.hpp>

namespace squall::accept {
namespace {

/// Of the source and the destination together.
double device_copy_bytes(const Plan& plan) { return std::array{0x1p27, 0x1p30, 0x1p32}[plan.size]; }

Measurement measure_copy(const Plan& plan, const Context& /*context*/) {
  return {copy_bandwidth(device_copy_bytes(plan))};
}

Load copy_load(const Plan& plan, const Context& /*context*/) {
  const auto copy = make_copier(Route::within_device, device_copy_bytes(plan) / 2);
  // Each repeat has new data, or a copy that did nothing would pass.
  const auto repeat = [copy, count = std::uint64_t{0}](std::uint64_t) mutable {
    return static_cast<std::uint64_t>(copy(++count).wrong_words);
  };
  return {.work = device_copy_bytes(plan), .repeat = repeat, .checks_itself = true};
}

/// The best of several verified copies. Within one memory, the bytes read and written both count.
template <Route route> Measurement measure_route(const Plan& plan, const Context& /*context*/) {
  const double bytes = std::array{0x1p26, 0x1p27, 0x1p28}[plan.size];
  const auto copy = make_copier(route, bytes);
  Measurement best;
  for (std::uint64_t repeat = 0; repeat < 3; ++repeat) {
    const Copied copied = copy(repeat);
    best.rate = std::max(best.rate, (route == Route::within_host ? 2 : 1) * bytes / copied.seconds);
    best.passed = best.passed && copied.wrong_words == 0;
  }
  return best;
}

template <Route route> Workload route_workload(const char* name, const char* rate_name) {
  return {.name = name,
          .rate_name = rate_name,
          .measure = measure_route<route>,
          .part = route == Route::within_host ? &host_part : &transfer_part,
          .floor = &Floors::memory};
}

}  // namespace

Workload copy_workload() {
  return {.name = "copy",
          .rate_name = "copy_bytes_per_second",
          .measure = measure_copy,
          .make_load = copy_load,
          .floor = &Floors::device_memory};
}

Workload host_copy_workload() {
  return route_workload<Route::within_host>("host_copy", "host_copy_bytes_per_second");
}

Workload to_device_workload() {
  return route_workload<Route::to_device>("host_to_device", "host_to_device_bytes_per_second");
}

Workload to_host_workload() {
  return route_workload<Route::to_host>("device_to_host", "device_to_host_bytes_per_second");
}

}  // namespace squall::accept
