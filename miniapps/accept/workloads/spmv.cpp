#include <accept/workloads/workload.hpp>

#include <spmv/spmv.hpp>

namespace squall::accept {
namespace {

Measurement measure_spmv(const Plan& plan, std::uint64_t seed, const Context& context) {
  spmv::Config config;
  config.generate = std::array{"stencil27:48", "stencil27:80", "stencil27:128"}[plan.size];
  config.seed = seed;
  config.repeats = plan.repeats();
  return measurement_of(spmv::run(config, context), "flops_per_second");
}

}  // namespace

Workload spmv_workload() {
  return {.name = "spmv",
          .rate_name = "spmv_flops_per_second",
          .digests = {0xf500ddb163fdf68a, 0xa378141de95fdd65, 0xf20ba75fd7c201dc},
          .measure = measure_spmv};
}

}  // namespace squall::accept
