#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <21_columns.hpp>

namespace squall::lesson {

/// Chooses the solution, and makes the right-hand sides from it.
void check_columns(Dice& dice) {
  const int levels = dice.between(8, 20);
  const int columns = dice.between(30, 50);
  const int cells = levels * columns;
  const std::vector<double> below = dice.numbers(cells), here = dice.numbers(cells, 2.5, 4),
                            above = dice.numbers(cells), expected = dice.numbers(cells);
  std::vector<double> right(cells);
  for (int n = 0; n < cells; ++n) {
    right[n] = here[n] * expected[n] + (n >= columns ? below[n] * expected[n - columns] : 0) +
               (n + columns < cells ? above[n] * expected[n + columns] : 0);
  }
  std::vector<Kokkos::View<double*>> memory;
  const auto slab = [&](const std::vector<double>& values) {
    return Slab(memory.emplace_back(view_of("lesson::slab", values)).data(), levels, columns);
  };
  const Equations equations{slab(below), slab(here), slab(above), slab(right)};
  const Slab ratio = slab(dice.numbers(cells));
  const Slab w = slab(dice.numbers(cells));
  const Activity seen = watch([&] { solve_columns(equations, ratio, w); });

  const std::vector<double> found = values_of(memory.back());
  require_near(
      {found.end() - columns, found.end()}, {expected.end() - columns, expected.end()}, 1e-10,
      "the highest level is wrong, which the sweep upwards alone decides. Each row's pivot "
      "and right side must take in the row below");
  require_near(found, expected, 1e-10,
               "the highest level is right, but a lower one is not. Sweep down from it to level 0");
  require(seen.count("for") == 1 && seen.allocations == 0,
          "use one kernel and no new View, with the loops over the levels inside it");
}

const bool has_columns = add_check(21, check_columns);

}  // namespace squall::lesson
