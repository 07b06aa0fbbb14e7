#include <accept/workloads/workload.hpp>

#include <spmv/generate.hpp>
#include <spmv/product.hpp>
#include <spmv/spmv.hpp>

namespace squall::accept {
namespace {

const char* spmv_recipe(const Plan& plan) {
  return std::array{"stencil27:48", "stencil27:80", "stencil27:128"}[plan.size];
}

Measurement measure_spmv(const Plan& plan, const Context& context) {
  spmv::Config config;
  config.generate = spmv_recipe(plan);
  config.repeats = plan.repeats();
  return measurement_of(spmv::run(config, context), "flops_per_second");
}

Load spmv_load(const Plan& plan, const Context& context) {
  const spmv::Matrix matrix = spmv::generate(spmv_recipe(plan), /*seed=*/0, context.comm);
  const auto product = std::make_shared<spmv::Product>(matrix, "tuned", context.comm);
  return {2 * static_cast<double>(matrix.values.size()), [product](std::uint64_t) {
            product->multiply();
            return product->take_digest();
          }};
}

}  // namespace

Workload spmv_workload() {
  return {.name = "spmv",
          .rate_name = "spmv_flops_per_second",
          .digests = {0xf500ddb163fdf68a, 0xa378141de95fdd65, 0xf20ba75fd7c201dc},
          .measure = measure_spmv,
          .make_load = spmv_load,
          .in_report_digest = true};
}

}  // namespace squall::accept
