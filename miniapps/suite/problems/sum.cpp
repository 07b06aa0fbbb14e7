// The ranks share one or more copies of the same values, so their sum is a multiple of a known one.

#include <suite/problems/sum.hpp>

#include <suite/problem.hpp>

#include <squaresum/sums.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/math/digest.hpp>

namespace squall::suite {
namespace {

class Sum : public Task {
public:
  explicit Sum(const Plan& plan)
      : terms_(sum_terms[plan.size]),
        comm_(plan.comm),
        copies_(plan.copies()),
        own_(plan.is_strong ? share_of(terms_.count, comm_.size(), comm_.rank())
                            : Interval{0, terms_.count}) {
    require_memory(comm_, text("an array of ", own_.size, " doubles on each rank"), bytes(), 0);
    comm_.all_succeed(
        [&] { values_ = std::make_unique<squaresum::Values>(own_, /*wide=*/false, 0); });
  }

  std::string description() const override {
    return text(sums_a_run, " sums of ", terms_.count, " squares");
  }

  void run() override {
    for (double& sum : sums_) sum = values_->sum("tuned", comm_);
  }

  std::uint64_t take_digest() override {
    std::uint64_t digest = 0;
    for (int n = 0; n < sums_a_run; ++n) digest += digest_term(n, sums_[n]);
    return digest;
  }

  std::vector<Check> verify() override {
    // The sum is within one unit of the last place. The known one and its multiple are rounded too.
    const double known = terms_.exact_sum * copies_;
    return {Check::at_most("error", (sums_.front() - known) / known, 2 * 0x1p-52)};
  }

  Work work() const override {
    const double terms = sums_a_run * static_cast<double>(terms_.count) * copies_;
    return {terms, 2 * terms, 8 * terms, {{Access::reading, bytes()}}};
  }

private:
  static constexpr int sums_a_run = 4;
  double bytes() const { return 8 * static_cast<double>(own_.size); }

  Terms terms_;
  Communicator comm_;
  int copies_;
  Interval own_;
  std::unique_ptr<squaresum::Values> values_;
  std::array<double, sums_a_run> sums_{};
};

}  // namespace

Problem sum_problem() {
  return {"sum", "terms", [](const Plan& plan) { return std::make_unique<Sum>(plan); }};
}

}  // namespace squall::suite
