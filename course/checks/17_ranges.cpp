#include <checks/trial.hpp>
#include <checks/watch.hpp>

namespace squall::lesson {

/// Those of the latest MDRangePolicy, among the tiles and inside each, as the answer wrote them.
std::vector<Kokkos::Iterate> orders;

template <class Argument> void note_order(const Argument& /*argument*/) {}
template <class... Traits> void note_order(const Kokkos::MDRangePolicy<Traits...>& /*policy*/) {
  using Nest = typename Kokkos::MDRangePolicy<Traits...>::iteration_pattern;
  orders = {Nest::outer_direction, Nest::inner_direction};
}

}  // namespace squall::lesson

// Kokkos Tools does not tell a kernel's policy, so the answer launches through these.
namespace Kokkos {
template <class... Arguments> void watched_for(const Arguments&... arguments) {
  (squall::lesson::note_order(arguments), ...);
  parallel_for(arguments...);
}
}  // namespace Kokkos
namespace squall {
inline constexpr auto watched_for = parallel_for;
}

#define parallel_for watched_for
#include <17_ranges.hpp>
#undef parallel_for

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

  orders.clear();
  const Activity seen = watch([&] { add_ramp(plane); });
  for (int j = 0; j < rows - 2; ++j) {
    for (int i = 0; i < columns - 2; ++i) expected[first + j * columns + i] += 100 * j + i;
  }
  require_near(values_of(memory), expected, 1e-12,
               "not every cell has got its ramp once. A policy's upper bounds are exclusive");
  require(seen.count("for") == 1, "there are ", seen.count("for"),
          " kernels. One MDRangePolicy covers both loops");
  require(std::ranges::count(orders, Kokkos::Iterate::Left) == 0,
          "with Iterate::Left the first index is the fastest, but neighbours in memory differ in "
          "the last. The order of the loops must match the layout, so iterate Right");
  require(std::ranges::count(orders, Kokkos::Iterate::Default) == 0,
          "on a GPU a policy iterates Left by default, which does not match this layout. Give "
          "Iterate::Right both among the tiles and inside each");
}

const bool has_ranges = add_check(17, check_ranges);

}  // namespace squall::lesson
