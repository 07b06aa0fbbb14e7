#include <accept/workloads/workload.hpp>

#include <squaresum/squaresum.hpp>

namespace squall::accept {
namespace {

Measurement measure_squaresum(const Plan& plan, std::uint64_t seed, const Context& context) {
  squaresum::Config config;
  config.n = std::array{1 << 23, 1 << 26, 1 << 28}[plan.size];
  config.data = "random";
  config.seed = seed;
  config.repeats = plan.repeats();
  return measurement_of(squaresum::run(config, context), "bytes_per_second");
}

}  // namespace

Workload squaresum_workload() {
  return {.name = "squaresum",
          .rate_name = "squaresum_bytes_per_second",
          .digests = {0xcbf5c0d339b2fea4, 0x845c481944af0d3d, 0xa96384958a79adac},
          .measure = measure_squaresum};
}

}  // namespace squall::accept
