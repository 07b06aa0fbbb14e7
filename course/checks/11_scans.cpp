#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <11_scans.hpp>

#include <algorithm>

namespace squall::lesson {

void check_scans(Dice& dice) {
  std::vector<double> values = dice.numbers(dice.between(5000, 9000));
  for (std::size_t i = 3; i < values.size(); i += 7) values[i] = 0;
  std::vector<double> expected;
  std::copy_if(values.begin(), values.end(), std::back_inserter(expected),
               [](double value) { return value > 0; });

  const auto in = view_of("in", values);
  const Kokkos::View<double*> out("out", values.size());
  int count = 0;
  const Activity activity = watch([&] { count = keep_positive(in, out); });
  require(activity.count("scan") == 1,
          "it needs one parallel_scan. With a shared counter, the order depends on the threads");
  require(count == std::ssize(expected), "it counts ", count, " positive values, not ",
          expected.size(),
          ". Each of them must be counted in every pass, and zero is not positive");
  std::vector<double> kept = values_of(out);
  kept.resize(count);
  require_near(kept, expected, 0, "a value's place is the number of positive values before it");
}

const bool has_scans = add_check(11, check_scans);

}  // namespace squall::lesson
