#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <23_particles.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace squall::lesson {

template <class T> std::vector<T> entries_of(const Kokkos::View<T*>& view) {
  std::vector<T> entries(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(entries.data(), entries.size()), view);
  return entries;
}

void check_deposit(const std::vector<int>& cells, int cell_count,
                   const std::vector<double>& masses) {
  constexpr double unit = 0x1p-20;
  std::vector<std::int64_t> expected(cell_count);
  const auto totals = view_of("totals", expected);
  for (std::size_t n = 0; n < cells.size(); ++n)
    expected[cells[n]] += std::llround(masses[n] / unit);
  const auto on_device =
      std::tuple(view_of("cells", cells), view_of("masses", masses), unit, totals);
  const Activity activity = watch([&] { std::apply(deposit, on_device); });
  require(activity.count("for") > 0, "the deposit needs a parallel_for over the particles");
  require(entries_of(totals) == expected,
          "the totals are wrong. Round each mass to the nearest unit, and add it atomically");
}

void check_particles(Dice& dice) {
  // So many particles in so few cells make a race all but certain to lose one.
  const int cell_count = dice.between(5, 9);
  std::vector<int> cells(dice.between(200'000, 250'000));
  std::ranges::generate(cells, [&] { return dice.between(0, cell_count - 1); });
  check_deposit(cells, cell_count, dice.numbers(static_cast<int>(cells.size()), 0, 1));

  const auto order = view_of("order", std::vector<int>(cells.size(), -1));
  const auto on_device = std::tuple(view_of("cells", cells), cell_count, order);
  if_it_crashes(
      "a particle's place lies outside `order`. The start of a cell leaves its own count out");
  const Activity activity = watch([&] { std::apply(sort_by_cell, on_device); });
  require(activity.count("scan") > 0,
          "a parallel_scan must turn the cells' counts into their starts");
  std::vector<int> numbers = entries_of(order);
  std::vector<int> all(numbers.size());
  std::iota(all.begin(), all.end(), 0);
  const auto cell_of = [&](int n) { return n >= 0 && n < std::ssize(cells) ? cells[n] : -1; };
  const bool is_sorted = std::ranges::is_sorted(numbers, {}, cell_of);
  std::ranges::sort(numbers);
  require(numbers == all,
          "`order` must hold each particle once. Each takes its place with an atomic");
  require(is_sorted, "the particles are not in the order of their cells");
}

const bool has_particles = add_check(23, check_particles);

}  // namespace squall::lesson
