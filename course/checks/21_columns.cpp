#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <21_columns.hpp>

#include <set>

namespace squall::lesson {

struct Solved {
  std::vector<double> found;
  std::vector<double> expected;
  int columns_with_ratios;
  Activity seen;
};

/// Chooses the solution, and makes the right-hand sides from it.
Solved try_columns(Dice& dice, int levels, int columns) {
  const int cells = levels * columns;
  const std::vector<double> below = dice.numbers(cells), here = dice.numbers(cells, 2.5, 4),
                            above = dice.numbers(cells), expected = dice.numbers(cells),
                            unused = dice.numbers(cells);
  std::vector<double> right(cells);
  for (int n = 0; n < cells; ++n) {
    right[n] = here[n] * expected[n] + (n >= columns ? below[n] * expected[n - columns] : 0) +
               (n + columns < cells ? above[n] * expected[n + columns] : 0);
  }
  std::vector<Kokkos::View<double*>> memory;
  const auto slab = [&](const std::vector<double>& values) {
    return Slab(memory.emplace_back(view_of("lesson::slab", values)).data(), levels, columns);
  };
  const Slab ratio = slab(unused);
  const Equations equations{slab(below), slab(here), slab(above), slab(right)};
  const Slab w = slab(dice.numbers(cells));
  const Activity seen = watch([&] { solve_columns(equations, ratio, w); });

  const std::vector<double> ratios = values_of(memory.front());
  std::set<int> written;
  for (int n = 0; n < cells; ++n) {
    if (ratios[n] != unused[n]) written.insert(n % columns);
  }
  return {values_of(memory.back()), expected, static_cast<int>(written.size()), seen};
}

/// One column alone can have no race, so it tests the formulas.
void check_columns(Dice& dice) {
  const int levels = dice.between(8, 20);
  const int columns = dice.between(30, 50);
  const Solved one = try_columns(dice, levels, 1);
  require_near({one.found.back()}, {one.expected.back()}, 1e-10,
               "the highest level is wrong, which the sweep upwards alone decides. Each row's "
               "pivot and right side must take in the row below");
  require_near(one.found, one.expected, 1e-10,
               "the highest level is right, but a lower one is not. Sweep down from it to level 0");

  const Solved all = try_columns(dice, levels, columns);
  const std::string race =
      "The columns run at the same time, so they cannot share scratch memory. Give each its own, "
      "as ratio(k, i) does";
  require(all.columns_with_ratios == 0 || all.columns_with_ratios == columns, "only ",
          all.columns_with_ratios, " of the ", columns, " columns of ratio were written. ", race);
  require(all.seen.allocations == 0, "it makes a new View. ", race);
  require_near(all.found, all.expected, 1e-10, "one column is solved, but not many. " + race);
  require(all.seen.count("for") == 1, "use one kernel, with the loops over the levels inside it");
}

const bool has_columns = add_check(21, check_columns);

}  // namespace squall::lesson
