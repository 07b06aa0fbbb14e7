#include <squall/sparse/detail/coloured/colours.hpp>

#include <squall/array/transfer.hpp>
#include <squall/math/digest.hpp>
#include <squall/sparse/detail/each.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace squall::sparse::coloured {

/// A GPU gives up on rounds once they have taken as long as its host would.
Array<int*> first_fit(const LocalRows& matrix) {
  constexpr Index entries_in_a_round = 2000;
  const Pattern pattern = Pattern::of(matrix);
  const bool symmetric = is_symmetric(pattern);
  if (ExecTraits<>::is_gpu && symmetric) {
    Array<int*> colours =
        colour_in_rounds(pattern, std::ssize(matrix.columns) / entries_in_a_round);
    if (colours.size() > 0) return colours;
  }
  return colour_on_host(matrix, symmetric);
}

/// For each colour, the mean number of a coarse row's entries that lie in it. After those come the
/// shares of the coarse rows that have each colour. A sample of the rows is enough.
std::vector<double> couplings(const Pattern& a, const int* colours, int count,
                              const Array<const int*>& coarse_rows) {
  constexpr int samples = 4096;
  const Array<std::uint64_t*> tally("squall::sparse::couplings", 2 * count);
  each(
      "squall::sparse::couplings", coarse_rows.size() > 0 ? samples : 0, KOKKOS_LAMBDA(Index n) {
        const int row = coarse_rows(scramble(n + 1) % coarse_rows.size());
        Kokkos::atomic_inc(&tally(count + colours[row]));
        for (Index k = a.starts[row]; k < a.starts[row + 1]; ++k) {
          if (a.columns[k] != row && a.columns[k] < a.rows)
            Kokkos::atomic_inc(&tally(colours[a.columns[k]]));
        }
      });
  std::vector<double> means;
  for (const std::uint64_t sum : to_vector(tally))
    means.push_back(static_cast<double>(sum) / samples);
  return means;
}

/// A backward sweep leaves no residual on the colour that it relaxes last, which is the first. The
/// coarse level sees only the residual of its own rows, and that comes from the colours before
/// theirs. So the colours that are more strongly coupled to them than the mean come first, and the
/// weaker ones last. Returns the turn of each colour.
std::vector<int> turns_of(const std::vector<double>& couplings) {
  const auto count = static_cast<int>(couplings.size() / 2);
  const double mean =
      std::accumulate(couplings.begin(), couplings.begin() + count, 0.0) / std::max(count - 1, 1);
  const auto key = [&](int colour) {
    const int group = couplings[count + colour] > 0 ? 1 : couplings[colour] > mean ? 0 : 2;
    return std::tuple(group, -std::lround(couplings[colour]), colour);
  };
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, key);
  std::vector<int> turns(count);
  for (int turn = 0; turn < count; ++turn) turns[order[turn]] = turn;
  return turns;
}

/// A counting sort, in which each thread takes a run of rows.
Ordering order_by_colour(const LocalRows& matrix, const Array<const int*>& coarse_rows) {
  const Index rows = matrix.own.size;
  if (rows == 0) return {};
  const Array<int*> colours = first_fit(matrix);
  int count = 0;
  Kokkos::parallel_reduce(
      "squall::sparse::count_colours", EachPolicy(0, rows),
      KOKKOS_LAMBDA(Index row, int& most) { most = Kokkos::max(most, colours(row) + 1); },
      Kokkos::Max<int, Kokkos::HostSpace>(count));
  const Array<const int*> turns =
      to_device("squall::sparse::turns",
                turns_of(couplings(Pattern::of(matrix), colours.data(), count, coarse_rows)));

  const Index length = std::max(count, 256);
  const Index runs = (rows + length - 1) / length;
  const Array<int*> next("squall::sparse::next_places", count * runs);  // by turn, and then by run
  const auto walk = KOKKOS_LAMBDA(Index run, int* places) {
    for (Index row = run * length; row < Kokkos::min(rows, (run + 1) * length); ++row) {
      const int place = next(turns(colours(row)) * runs + run)++;
      if (places != nullptr) places[row] = place;
    }
  };
  each("squall::sparse::count_by_colour", runs, KOKKOS_LAMBDA(Index run) { walk(run, nullptr); });
  const Array<int*> firsts(uninitialized("squall::sparse::first_places"), count);
  each_with_sum(
      "squall::sparse::first_places", count * runs, KOKKOS_LAMBDA(Index n) { return next(n); },
      KOKKOS_LAMBDA(Index n, Index before) {
        next(n) = static_cast<int>(before);
        if (n % runs == 0) firsts(n / runs) = next(n);
      });
  const Array<int*> places(uninitialized("squall::sparse::places"), rows);
  each(
      "squall::sparse::sort_by_colour", runs,
      KOKKOS_LAMBDA(Index run) { walk(run, places.data()); });

  Ordering ordering{places, {}};
  for (const int first : to_vector(firsts)) {
    if (first > 0) ordering.colours.back().size = first - ordering.colours.back().first;
    ordering.colours.push_back({first, rows - first});
  }
  return ordering;
}

}  // namespace squall::sparse::coloured
