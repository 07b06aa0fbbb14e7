#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <9_sums.hpp>

#include <set>

namespace squall::lesson {

void check_sums(Dice& dice) {
  // Large terms that cancel, among small ones whose sum needs no rounding.
  std::vector<double> terms;
  double exact = 0;
  for (const double large : dice.numbers(500, 1e15, 1e16)) {
    const double small = std::ldexp(dice.between(1, 1 << 20), -20);
    terms.insert(terms.end(), {large, small, -large});
    exact += small;
  }
  std::set<double> sums;
  for (int round = 0; round < 5; ++round) {
    std::vector<double> shuffled;
    shuffled.reserve(terms.size());
    for (const int place : dice.permutation(1500)) shuffled.push_back(terms[place]);
    const auto values = to_device("values", shuffled);
    const Activity activity = watch([&] { sums.insert(steady_sum(values)); });
    require(activity.count("reduce") > 0, "the sum should be a parallel_reduce");
  }
  require(sums.size() == 1, "one order of the same terms gives ", *sums.begin(), ", and another ",
          *sums.rbegin(), ". Any sum that rounds on the way depends on the order");
  require(*sums.begin() == exact, "every order gives ", *sums.begin(), ", but the sum is ", exact);
}

const bool has_sums = add_check(9, check_sums);

}  // namespace squall::lesson
