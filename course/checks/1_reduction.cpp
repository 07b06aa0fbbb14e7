#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <1_reduction.hpp>

namespace squall::lesson {

void check_reduction(Dice& dice) {
  // Each list has one value that stands out, first a positive one and then negative ones.
  for (int round = 0; round < 4; ++round) {
    const int count = dice.between(1000, 5000);
    std::vector<double> values = dice.numbers(count);
    const double largest = dice.numbers(1, 2, 9)[0];
    const int place = round == 2 ? 0 : round == 3 ? count - 1 : dice.between(1, count - 2);
    values[place] = round == 0 ? largest : -largest;
    const auto on_device = to_device("values", values);
    double found = 0;
    const Activity activity = watch([&] { found = largest_magnitude(on_device); });
    require(activity.count("reduce") == 1, "it needs one parallel_reduce");
    require(found == largest, "it gives ", found, ", not ", largest, ". ",
            found > largest
                ? "Were the terms, or the threads' results, added up? Kokkos::Max takes "
                  "their maximum"
            : round == 0 ? "Does the body keep the larger of its partial result and the value?"
            : round == 1 ? "The magnitude of a negative number is its absolute value"
                         : "Are the first and the last value searched?");
  }
}

const bool has_reduction = add_check(1, check_reduction);

}  // namespace squall::lesson
