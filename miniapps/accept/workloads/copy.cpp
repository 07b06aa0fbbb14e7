#include <accept/workloads/workload.hpp>

#include <squall/app/probe/limits.hpp>

namespace squall::accept {
namespace {

Measurement measure_copy(const Plan& plan, std::uint64_t /*seed*/, const Context& /*context*/) {
  return {copy_bandwidth(std::array{0x1p27, 0x1p30, 0x1p32}[plan.size])};
}

}  // namespace

Workload copy_workload() {
  return {
      .name = "copy", .rate_name = "copy_bytes_per_second", .digests = {}, .measure = measure_copy};
}

}  // namespace squall::accept
