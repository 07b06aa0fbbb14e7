// The 27-point Laplacian on a grid that is cut in three dimensions. The iterations that convergence
// takes depend on the grid's size, so their number is fixed instead, as it is in HPCG.

#include <suite/problem.hpp>

#include <spmv/generate.hpp>
#include <spmv/solution.hpp>
#include <spmv/verify.hpp>

#include <squall/math/digest.hpp>

namespace squall::suite {
namespace {

class Cg : public Task {
public:
  explicit Cg(const Plan& plan)
      : recipe_{"poisson27", sides[plan.size], blocks_for(plan.comm.size(), 3), !plan.is_strong},
        comm_(plan.comm),
        matrix_(spmv::generate(recipe_, /*seed=*/0, comm_)),
        flops_(comm_.sum(spmv::flops_an_iteration(matrix_))),
        solution_(matrix_, "tuned", comm_) {}

  std::string description() const override {
    return text(iterations, " iterations with ", recipe_.kind, ':', recipe_.size);
  }

  void run() override { outcome_ = solution_.solve({0, iterations}); }

  /// The true residual is computed anew from the solution, and its sum is reproducible.
  std::uint64_t take_digest() override {
    return digest_term(outcome_.iterations, outcome_.residual);
  }

  std::vector<Check> verify() override {
    const spmv::Matrix matrix = std::move(matrix_);  // The host needs it no longer.
    const std::vector<double> b = solution_.b();
    return {spmv::verify_rows(matrix, b, comm_),
            spmv::verify_residual(matrix, b, solution_.x(), outcome_.residual, comm_),
            Check::at_most("progress", outcome_.residual, largest_residual)};
  }

  Work work() const override {
    const double flops = iterations * flops_;
    return {flops, flops, iterations * comm_.sum(solution_.bytes()), solution_.traffic()};
  }

private:
  static constexpr std::array sides{64.0, 128.0, 224.0};
  static constexpr int iterations = 40;
  static constexpr double largest_residual = 0.05;

  spmv::Recipe recipe_;
  Communicator comm_;
  spmv::Matrix matrix_;
  double flops_;
  spmv::Solution solution_;
  sparse::CgOutcome outcome_{};
};

}  // namespace

Problem cg_problem() {
  return {"cg", "flops", [](const Plan& plan) { return std::make_unique<Cg>(plan); }};
}

}  // namespace squall::suite
