#include <accept/probes.hpp>
#include <accept/workloads/workload.hpp>

#include <squall/math/median.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {
namespace {

std::int64_t burn_values(const Plan& plan) {
  return std::array{1 << 20, 1 << 24, 1 << 28}[plan.size];
}

template <class T> Measurement measure_burn(const Plan& plan, const Context& /*context*/) {
  const auto cycle = Burn::make<T>(burn_values(plan));
  Measurement measured{.digest = cycle(0)};
  std::vector<double> seconds(3);
  for (double& each : seconds)
    each = timed("burn", [&] { measured.passed = cycle(0) == measured.digest && measured.passed; });
  measured.rate = Burn::flops(burn_values(plan)) / median(seconds);
  return measured;
}

template <class T> Load burn_load(const Plan& plan, const Context& /*context*/) {
  // A GPU needs long passes at any level, or the gaps between them would let it rest.
  const std::int64_t count = plan.gpu ? (std::int64_t{1} << 31) / sizeof(T) : burn_values(plan);
  return {Burn::flops(count), Burn::make<T>(count), /*uses_seed=*/true, /*hot=*/true};
}

}  // namespace

Workload burn_workload() {
  return {.name = "burn",
          .rate_name = "burn_flops_per_second",
          .digests = {{0xb2e9a9b9402a95f5, 0x8c0f1fb20881fcab, 0x7cf1cd44d987a847}},
          .measure = measure_burn<double>,
          .make_load = burn_load<double>,
          .floor = &Floors::capped};
}

Workload burn_single_workload() {
  return {.name = "burn_single",
          .rate_name = "burn_single_flops_per_second",
          .digests = {{0x7613b937b56db8b8, 0x223e958833eecb5b, 0xa4c133dd238aaabf}},
          .measure = measure_burn<float>,
          .make_load = burn_load<float>,
          .floor = &Floors::capped};
}

}  // namespace squall::accept
