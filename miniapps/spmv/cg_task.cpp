// The iterations that convergence takes depend on the grid's size, so their number is fixed
// instead, as it is in HPCG.

#include <spmv/task.hpp>

#include <spmv/solution.hpp>
#include <spmv/verify.hpp>

#include <squall/math/digest.hpp>

namespace squall::spmv {
namespace {

class CgTask : public Task {
public:
  CgTask(Recipe recipe, int iterations, const Communicator& comm)
      : recipe_(std::move(recipe)),
        iterations_(iterations),
        comm_(comm),
        matrix_(generate(recipe_, /*seed=*/0, comm_)),
        solution_(matrix_, "tuned", comm_) {}

  std::string description() const override {
    return text(iterations_, " iterations with ", recipe_.kind, ':', recipe_.size);
  }

  void run() override { outcome_ = solution_.solve({0, iterations_}); }

  /// The true residual is computed anew from the solution, and its sum is reproducible.
  std::uint64_t take_digest() override {
    return digest_term(outcome_.iterations, outcome_.residual);
  }

  std::vector<Check> verify() override {
    const DeviceMatrix matrix = std::move(matrix_);  // Its memory is free from now on.
    const DeviceValues b = solution_.b();
    return {verify_rows(matrix, b, comm_),
            verify_residual(matrix, b, solution_.x(), outcome_.residual, comm_),
            Check::at_most("progress", outcome_.residual, largest_residual)};
  }

  Work work() const override {
    const double flops = iterations_ * comm_.sum(solution_.flops());
    return {flops, flops, iterations_ * comm_.sum(solution_.bytes()), solution_.traffic()};
  }

private:
  static constexpr double largest_residual = 0.05;

  Recipe recipe_;
  int iterations_;
  Communicator comm_;
  DeviceMatrix matrix_;
  Solution solution_;
  sparse::CgOutcome outcome_{};
};

}  // namespace

std::unique_ptr<Task> make_cg_task(double side, int iterations, const TaskRanks& ranks) {
  return std::make_unique<CgTask>(recipe_for("poisson27", side, ranks), iterations, ranks.comm);
}

}  // namespace squall::spmv
