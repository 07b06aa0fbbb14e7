#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <6_fusion.hpp>

namespace squall::lesson {

void check_fusion(Dice& dice) {
  for (const int count : {dice.between(1000, 2000), 1}) {
    const std::vector<double> values = dice.numbers(count + 2);
    std::vector<double> expected(count);
    for (int i = 0; i < count; ++i) expected[i] = values[i] - 2 * values[i + 1] + values[i + 2];
    const auto in = to_device("in", values);
    const auto out = to_device("out", dice.numbers(count));
    const Activity activity = watch([&] { second_difference(in, out); });
    require(activity.kernels.size() == 1, "it launches ", activity.kernels.size(),
            " kernels, not one");
    require(activity.allocations == 0, "it still allocates a temporary");
    require_near(to_vector(out), expected, 1e-14,
                 "out(i) should be the slope after in(i + 1), less the slope before it");
  }
}

const bool has_fusion = add_check(6, check_fusion);

}  // namespace squall::lesson
