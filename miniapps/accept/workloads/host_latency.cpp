// Follows a chain of addresses through the host's memory, so that each load waits for the last.

#include <accept/workloads/workload.hpp>

#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {
namespace {

struct alignas(64) CacheLine {
  std::uint64_t next;
};

Measurement measure_host_latency(const Plan& plan, const Context& /*context*/) {
  // Few batches this short are interrupted by other work on the core, so their median is not.
  constexpr int loads = 1 << 10;
  constexpr int batches = 384;
  const std::uint64_t count = std::array{1 << 21, 1 << 23, 1 << 24}[plan.size];
  // This generator visits every line once, in an order that no prefetcher can guess.
  const auto after = [&](std::uint64_t line) {
    return (line * 0x5851F42D4C957F2D + 1) & (count - 1);
  };
  const auto lines = std::make_unique_for_overwrite<CacheLine[]>(count);
  for (std::uint64_t line = 0; line < count; ++line) lines[line].next = after(line);

  Measurement result;
  std::vector<double> rates;
  std::uint64_t line = 0;
  for (int batch = 0; batch < batches; ++batch) {
    std::uint64_t expected = line;
    for (int load = 0; load < loads; ++load) expected = after(expected);
    const Stopwatch watch;
    for (int load = 0; load < loads; ++load)
      line = static_cast<const volatile CacheLine&>(lines[line]).next & (count - 1);
    result.passed = line == expected && result.passed;
    rates.push_back(loads / watch.seconds());
  }
  result.rate = median(rates);
  return result;
}

}  // namespace

Workload host_latency_workload() {
  return {.name = "host_latency",
          .rate_name = "host_loads_per_second",
          .measure = measure_host_latency,
          .part = &host_part,
          .floor = &Floors::host_latency};
}

}  // namespace squall::accept
