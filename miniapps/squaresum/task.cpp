// The ranks share one or more copies of the same values, so their sum is a multiple of a known one.

#include <squaresum/task.hpp>

#include <squaresum/sums.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/math/digest.hpp>

#include <cmath>

namespace squall::squaresum {
namespace {

class SumTask : public Task {
public:
  SumTask(const RandomTerms& terms, int sums, const TaskRanks& ranks)
      : terms_(terms),
        comm_(ranks.comm),
        copies_(ranks.copies()),
        own_(ranks.is_strong ? share_of(terms_.count, comm_.size(), comm_.rank())
                             : Interval{0, terms_.count}),
        sums_(sums) {
    require_memory(comm_, text("an array of ", own_.size, " doubles on each rank"), bytes(), 0);
    comm_.all_succeed([&] { values_ = std::make_unique<Values>(own_, /*wide=*/false, 0); });
  }

  std::string description() const override {
    return text(sums_.size(), " sums of ", terms_.count, " squares");
  }

  void run() override {
    for (double& sum : sums_) sum = values_->sum("tuned", comm_);
  }

  std::uint64_t take_digest() override {
    std::uint64_t digest = 0;
    for (int n = 0; n < std::ssize(sums_); ++n) digest += digest_term(n, sums_[n]);
    return digest;
  }

  std::vector<Check> verify() override {
    // The sum is within one unit of the last place. The known one and its multiple are rounded too.
    const double known = terms_.exact_sum.value_or(NAN) * copies_;
    return {Check::at_most("error", (sums_.front() - known) / known, 2 * 0x1p-52)};
  }

  Work work() const override {
    const double terms =
        static_cast<double>(sums_.size()) * static_cast<double>(terms_.count) * copies_;
    return {terms, 2 * terms, 8 * terms, {{Access::reading, bytes()}}};
  }

private:
  double bytes() const { return 8 * static_cast<double>(own_.size); }

  RandomTerms terms_;
  Communicator comm_;
  int copies_;
  Interval own_;
  std::unique_ptr<Values> values_;
  std::vector<double> sums_;
};

}  // namespace

std::unique_ptr<Task> make_task(const RandomTerms& terms, int sums, const TaskRanks& ranks) {
  return std::make_unique<SumTask>(terms, sums, ranks);
}

}  // namespace squall::squaresum
