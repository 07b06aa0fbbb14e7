#include <squall/sparse/detail/coloured/colours.hpp>

#include <squall/array/transfer.hpp>
#include <squall/math/digest.hpp>
#include <squall/sparse/detail/each.hpp>

#include <algorithm>

namespace squall::sparse::coloured {
namespace {

/// The lowest colour that `for_each_taken(take)` does not pass to `take`.
template <class ForEach>
KOKKOS_FORCEINLINE_FUNCTION int lowest_free(const ForEach& for_each_taken) {
  for (int first = 0;; first += 64) {
    std::uint64_t taken = 0;
    for_each_taken([&](int colour) {
      const auto bit = static_cast<unsigned>(colour - first);
      taken |= bit < 64 ? std::uint64_t{1} << bit : 0;
    });
    if (~taken != 0) return first + Kokkos::countr_one(taken);
  }
}

template <class Take>
KOKKOS_FORCEINLINE_FUNCTION void take_earlier(const Pattern& a, const int* colours, int row,
                                              const Take& take) {
  const Index end = a.starts[row + 1];
  SQUALL_UNROLL_BY(9)
  for (Index n = a.starts[row]; n < end; ++n) take(a.columns[n] < row ? colours[a.columns[n]] : -1);
}

/// An entry and its mirror image add opposite terms.
struct AddImbalance {
  Pattern a;

  KOKKOS_FUNCTION void operator()(Index row, std::uint64_t& sum) const {
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n) {
      const Index column = a.columns[n];
      if (column == row || column >= a.rows) continue;
      const std::uint64_t term =
          scramble(Kokkos::min(row, column) << 32 | Kokkos::max(row, column));
      sum += column > row ? term : -term;
    }
  }
};

/// The rows of each round follow those of the last in one queue.
struct Rounds {
  static constexpr int lanes = 16;  // that tell a row's later neighbours
  Pattern a;
  int* waiting;  // for how many earlier neighbours
  int* queue;
  int* counts;  // in turn: the first place of a round in the queue, and its number of rows
  int* colours;

  KOKKOS_FUNCTION int* count_of(Index round) const { return counts + 2 * (round % 3); }

  KOKKOS_FUNCTION void enter(int row, Index round, int first) const {
    queue[first + Kokkos::atomic_fetch_add(count_of(round) + 1, 1)] = row;
  }

  KOKKOS_FUNCTION void operator()(Index row) const {
    int earlier = 0;
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n) earlier += a.columns[n] < row ? 1 : 0;
    waiting[row] = earlier;
    if (earlier == 0) enter(static_cast<int>(row), 0, 0);
  }
};

/// No colour is read in the round that sets it, so other threads can tell the neighbours meanwhile.
struct Round : Rounds {
  Index round;
  Index threads;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const int first = count_of(round)[0];
    const Index size = count_of(round)[1];
    const auto end = static_cast<int>(first + size);
    if (thread == 0) {
      count_of(round + 1)[0] = end;
      count_of(round + 2)[1] = 0;
    }
    for (Index task = thread; task < size * (lanes + 1); task += threads) {
      const int row = queue[first + (task < size ? task : (task - size) / lanes)];
      if (task < size) {
        colours[row] = lowest_free([&](const auto& take) { take_earlier(a, colours, row, take); });
        continue;
      }
      for (Index n = a.starts[row + 1] - 1 - (task - size) % lanes; n >= a.starts[row];
           n -= lanes) {
        const int later = a.columns[n];
        if (later > row && later < a.rows && Kokkos::atomic_fetch_sub(waiting + later, 1) == 1)
          enter(later, round + 1, end);
      }
    }
  }
};

/// The entries right of the diagonal as pairs of a column and a row, sorted.
std::vector<std::pair<int, int>> mirror_images(const Pattern& a) {
  std::vector<std::pair<int, int>> images;
  for (int row = 0; row < a.rows; ++row) {
    for (Index n = a.starts[row]; n < a.starts[row + 1]; ++n) {
      if (a.columns[n] > row && a.columns[n] < a.rows) images.emplace_back(a.columns[n], row);
    }
  }
  std::ranges::sort(images);
  return images;
}

}  // namespace

bool is_symmetric(const Pattern& pattern) {
  std::uint64_t imbalance = 0;
  Kokkos::parallel_reduce("squall::sparse::mirror", EachPolicy(0, pattern.rows),
                          AddImbalance{pattern}, imbalance);
  return imbalance == 0;
}

Array<int*> colour_on_host(const LocalRows& matrix, bool is_symmetric) {
  Pattern a = Pattern::of(matrix);
  std::vector<Index> starts;
  std::vector<int> columns;
  if constexpr (ExecTraits<>::is_gpu) {
    starts = to_vector(matrix.starts);
    columns = to_vector(matrix.columns);
    a = {starts.data(), columns.data(), a.rows};
  }
  const auto images = is_symmetric ? std::vector<std::pair<int, int>>() : mirror_images(a);
  std::vector<int> colours(a.rows);
  auto first = images.begin();
  for (int row = 0; row < a.rows; ++row) {
    while (first != images.end() && first->first < row) ++first;
    colours[row] = lowest_free([&](const auto& take) {
      take_earlier(a, colours.data(), row, take);
      for (auto image = first; image != images.end() && image->first == row; ++image)
        take(colours[image->second]);
    });
  }
  return to_device("squall::sparse::colours", colours);
}

Array<int*> colour_in_rounds(const Pattern& pattern, Index most_rounds) {
  constexpr int between_looks = 64;
  Array<int*> colours(uninitialized("squall::sparse::colours"), pattern.rows);
  const Array<int*> waiting(uninitialized("squall::sparse::waiting"), pattern.rows);
  const Array<int*> queue(uninitialized("squall::sparse::queue"), pattern.rows);
  const Array<int*> counts("squall::sparse::counts", 6);
  const Rounds rounds{pattern, waiting.data(), queue.data(), counts.data(), colours.data()};
  each("squall::sparse::count_earlier", pattern.rows, rounds);
  const std::string label = "squall::sparse::colour_round";
  const Index threads = std::clamp<Index>(pattern.rows / 16, 1, DefaultExec().concurrency());
  for (Index round = 0; round < most_rounds;) {
    for (int n = 0; n < between_looks; ++n) each(label, threads, Round{rounds, round++, threads});
    if (to_vector(counts)[2 * (round % 3)] == pattern.rows) return colours;
  }
  return {};
}

}  // namespace squall::sparse::coloured
