#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <17_ranges.hpp>

namespace squall::lesson {

void check_ranges(Dice& dice) {
  const int levels = dice.between(3, 5);
  const int rows = dice.between(5, 9);
  const int columns = dice.between(11, 20);
  const int k = dice.between(1, levels - 1);
  std::vector<double> expected = dice.numbers(levels * rows * columns);
  const Kokkos::View<double*> memory = view_of("lesson::q", expected);
  const Volume q(memory.data(), levels, rows, columns);

  const Plane plane = inner_level(q, k);
  require(
      plane.extent_int(0) == rows - 2 && plane.extent_int(1) == columns - 2, "the plane has ",
      plane.extent(0), " x ", plane.extent(1), " cells, not ", rows - 2, " x ", columns - 2,
      ". Leave out one cell on each side; a pair's second number is the first that is left out");
  const int first = (k * rows + 1) * columns + 1;
  require(plane.data() == memory.data() + first,
          "the plane does not begin at q(k, 1, 1). A subview shares the elements, and copies none");

  const Activity seen = watch([&] { add_ramp(plane); });
  for (int j = 0; j < rows - 2; ++j) {
    for (int i = 0; i < columns - 2; ++i) expected[first + j * columns + i] += 100 * j + i;
  }
  require_near(values_of(memory), expected, 1e-12,
               "not every cell has got its ramp once. A policy's upper bounds are exclusive");
  require(seen.count("for") == 1, "there are ", seen.count("for"),
          " kernels. One MDRangePolicy covers both loops");
}

const bool has_ranges = add_check(17, check_ranges);

}  // namespace squall::lesson
