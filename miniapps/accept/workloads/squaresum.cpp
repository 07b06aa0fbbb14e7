#include <accept/workloads/workload.hpp>

#include <squaresum/squaresum.hpp>
#include <squaresum/sums.hpp>

#include <squall/math/digest.hpp>

namespace squall::accept {
namespace {

std::int64_t squaresum_terms(const Plan& plan) {
  return std::array{1 << 23, 1 << 26, 1 << 28}[plan.size];
}

Measurement measure_squaresum(const Plan& plan, const Context& context) {
  squaresum::Config config;
  config.n = squaresum_terms(plan);
  config.data = "random";
  config.seed = 0;
  config.repeats = plan.repeats();
  return measurement_of(squaresum::run(config, context), "bytes_per_second");
}

Load squaresum_load(const Plan& plan, const Context& context) {
  const Interval terms{0, squaresum_terms(plan)};
  const auto values = std::make_shared<squaresum::Values>(terms, /*wide=*/false, /*seed=*/0);
  return {8 * static_cast<double>(terms.size), [values, comm = context.comm](std::uint64_t) {
            return digest_term(0, values->sum("tuned", comm));
          }};
}

}  // namespace

Workload squaresum_workload() {
  return {.name = "squaresum",
          .rate_name = "squaresum_bytes_per_second",
          .digests = {0xcbf5c0d339b2fea4, 0x845c481944af0d3d, 0xa96384958a79adac},
          .measure = measure_squaresum,
          .make_load = squaresum_load,
          .in_report_digest = true};
}

}  // namespace squall::accept
