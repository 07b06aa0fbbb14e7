#pragma once

// The kernels behind sum_of_squares(). Either of them runs on any backend, and gives the same bits.

#include <squall/math/reproducible_sum.hpp>

namespace squall::detail {

/// A run is squared and added on the guess that the bins are high enough, which is nearly always
/// right. That leaves a loop without branches. A wrong guess is undone, and the run added again.
KOKKOS_FORCEINLINE_FUNCTION bool try_run(const double* values, int count, double scale,
                                         ReproducibleSum::Batch& batch) {
  ReproducibleSum::Batch trial = batch;
  const int half = count / 2;  // A CPU fetches two streams faster than one.
  for (int i = 0; i < half; ++i) {
    trial.add_square(values[i] * scale);
    trial.add_square(values[half + i] * scale);
  }
  if (count % 2 == 1) trial.add_square(values[count - 1] * scale);
  if (trial.squares_fit()) batch = trial;
  return trial.squares_fit();
}

/// For CPUs: each item is one run.
struct SquareRuns {
  static constexpr int run = ReproducibleSum::Batch::capacity;
  const double* values;
  Index size;
  Index items;

  SquareRuns(const Array<const double*>& array, int /*threads*/)
      : values(array.data()),
        size(static_cast<Index>(array.size())),
        items((size + run - 1) / run) {}

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    const double* const first = values + item * run;
    const auto count = static_cast<int>(Kokkos::min(Index{run}, size - item * run));
    ReproducibleSum::Batch batch;
    if (try_run(first, count, sum.scale(), batch)) return sum.absorb(batch);
    for (int i = 0; i < count; ++i) sum.add_square(first[i]);
  }
};

/// For GPUs: one item a thread. Neighbouring threads read neighbouring values, several at once to
/// hide the latency, and all threads get equal shares to within one such run.
struct SquareColumns {
  static constexpr int width = 256;
  static constexpr int depth = 8;
  static constexpr Index tile = Index{width} * depth;
  const double* values;
  Index size;
  Index items;

  /// `threads` is how many the device can run at once.
  SquareColumns(const Array<const double*>& array, int threads)
      : values(array.data()),
        size(static_cast<Index>(array.size())),
        items(std::min<Index>((size + tile - 1) / tile, std::max(1, threads / width)) * width) {}

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    ReproducibleSum::Batch batch;
    int held = 0;
    const Index stride = items * depth;
    for (Index next = item / width * tile + item % width; next < size; next += stride) {
      double run[depth];
      if (next + tile <= size) {
        SQUALL_UNROLL
        for (int i = 0; i < depth; ++i) run[i] = load_once(values + next + i * width);
      } else {
        SQUALL_UNROLL
        for (int i = 0; i < depth; ++i)
          run[i] = next + i * width < size ? values[next + i * width] : 0;
      }
      held += depth;
      if (held <= ReproducibleSum::Batch::capacity && try_run(run, depth, sum.scale(), batch))
        continue;
      sum.absorb(batch);
      batch = {};
      held = depth;
      SQUALL_UNROLL
      for (int i = 0; i < depth; ++i) run[i] = sum.make_room_for_square(run[i]) ? run[i] : 0;
      SQUALL_UNROLL
      for (const double value : run) batch.add_square(value * sum.scale());
    }
    sum.absorb(batch);
  }
};

template <class Kernel> ReproducibleSum sum_with(const DefaultExec& exec, const Kernel& kernel) {
  // Half of a multiprocessor's threads are resident, so Kokkos's blocks make two full waves. AMD's
  // GPUs would spill registers with that many.
  constexpr unsigned resident = ExecTraits<>::backend == Backend::hip ? 512 : 1024;
  using Policy =
      Kokkos::RangePolicy<Kokkos::IndexType<Index>, ExecTraits<>::LaunchBounds<256, resident>>;
  ReproducibleSum sum;
  Kokkos::parallel_reduce("squall::sum_of_squares", Policy(exec, 0, kernel.items), kernel, sum);
  return sum;
}

}  // namespace squall::detail
