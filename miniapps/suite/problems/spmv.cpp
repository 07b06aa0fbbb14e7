// An unstructured mesh, on a grid that is cut in three dimensions. The host checks every row of the
// product.

#include <suite/problem.hpp>

#include <spmv/generate.hpp>
#include <spmv/product.hpp>
#include <spmv/verify.hpp>

namespace squall::suite {
namespace {

class Spmv : public Task {
public:
  explicit Spmv(const Plan& plan)
      : recipe_{"mesh", sides[plan.size], blocks_for(plan.comm.size(), 3), !plan.is_strong},
        comm_(plan.comm),
        matrix_(spmv::generate(recipe_, /*seed=*/0, comm_)),
        entries_(comm_.sum(static_cast<double>(matrix_.values.size()))),
        product_(matrix_, "tuned", comm_) {}

  std::string description() const override {
    return text(products, " products with ", recipe_.kind, ':', recipe_.size);
  }

  void run() override {
    for (int n = 0; n < products; ++n) product_.multiply();
  }

  std::uint64_t take_digest() override { return comm_.sum(product_.take_digest()); }

  std::vector<Check> verify() override {
    const spmv::Matrix matrix = std::move(matrix_);  // The host needs it no longer.
    return {spmv::verify_rows(matrix, product_.y(), comm_)};
  }

  Work work() const override {
    const double flops = products * 2 * entries_;
    return {flops,
            flops,
            products * comm_.sum(product_.bytes()),
            {{Access::reading, product_.bytes()}}};
  }

private:
  static constexpr std::array sides{80.0, 128.0, 224.0};
  static constexpr int products = 20;

  spmv::Recipe recipe_;
  Communicator comm_;
  spmv::Matrix matrix_;
  double entries_;
  spmv::Product product_;
};

}  // namespace

Problem spmv_problem() {
  return {"spmv", "flops", [](const Plan& plan) { return std::make_unique<Spmv>(plan); }};
}

}  // namespace squall::suite
