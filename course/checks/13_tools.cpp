#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <13_tools.hpp>

#include <set>

namespace squall::lesson {

void check_tools(Dice& dice) {
  std::vector<double> expected = dice.numbers(dice.between(100, 200));
  const auto x = view_of("x", expected);
  const int steps = dice.between(5, 9);
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> old = expected;
    for (std::size_t i = 1; i + 1 < old.size(); ++i) expected[i] = (old[i - 1] + old[i + 1]) / 2;
  }

  const Activity activity = watch([&] { relax(x, steps); });
  require_near(values_of(x), expected, 1e-14, "the result has changed");
  require(!activity.kernels.empty(), "no kernel ran");
  std::set<std::string> labels;
  for (const auto& kernel : activity.kernels) {
    require(kernel.label.starts_with("lesson::"), "a profile would show a kernel as \"",
            kernel.label, "\". Give it a label that begins with lesson::");
    require(kernel.regions == std::vector<std::string>{"lesson::relax"}, "the kernel ",
            kernel.label, " does not run in the region lesson::relax");
    labels.insert(kernel.label);
  }
  require(labels.size() * steps >= activity.kernels.size(),
          "two different kernels have one label, so a profile would add up their times");
  require(activity.open_regions.empty(), "the region is never closed");
  require(activity.allocations <= 1, "it allocates ", activity.allocations, " times in ", steps,
          " steps. Once is enough");
}

const bool has_tools = add_check(13, check_tools);

}  // namespace squall::lesson
