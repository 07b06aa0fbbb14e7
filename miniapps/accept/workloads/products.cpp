#include <accept/products.hpp>
#include <accept/workloads/workload.hpp>

#include <squall/math/median.hpp>

namespace squall::accept {
namespace {

using Type = VendorBlas::Type;

constexpr int side_for_full_gpu = 8192;

int side_of(const Plan& plan) {
  return std::array{128, plan.gpu ? 4096 : 2048, side_for_full_gpu}[plan.size];
}

double flops_of(double side) { return 2 * side * side * side; }

Measurement measure_product(Type type, const Plan& plan) {
  const Multiply multiply = make_multiplier(type, side_of(plan));
  Measurement measured{.passed = multiply(0).error == 0};
  std::vector<double> seconds(7);
  for (double& each : seconds) {
    const CheckedProduct product = multiply(0);
    each = product.seconds;
    measured.passed = measured.passed && product.error == 0;
  }
  measured.rate = flops_of(side_of(plan)) / median(seconds);
  return measured;
}

Load product_load(Type type, const Plan& plan) {
  const int side = plan.gpu ? side_for_full_gpu : side_of(plan);
  return {.work = flops_of(side),
          .repeat = [multiply = make_multiplier(type, side)](
                        std::uint64_t seed) { return multiply(seed).error; },
          .hot = true,
          .checks_itself = true};
}

}  // namespace

Workload product_workload(Type type) {
  const std::string name =
      std::array{"gemm_double", "gemm_single", "gemm_bf16"}[static_cast<int>(type)];
  return {
      .name = name,
      .rate_name = name + "_flops_per_second",
      .measure = [type](const Plan& plan, const Context&) { return measure_product(type, plan); },
      .make_load = [type](const Plan& plan, const Context&) { return product_load(type, plan); },
      .part = &matrix_part,
      .floor = &Floors::capped};
}

std::vector<Type> product_types(const Communicator& comm) {
  std::optional<VendorBlas> blas;
  comm.all_succeed([&] { blas.emplace(); });
  std::vector<Type> types;
  for (const Type type : {Type::fp64, Type::fp32, Type::bf16}) {
    if (!comm.any(!blas || !blas->has(type))) types.push_back(type);
  }
  return types;
}

}  // namespace squall::accept
