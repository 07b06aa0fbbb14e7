#pragma once

// Takes the tuned kernels through a block on a CPU. A thread works on strips, each of which is a
// part of one slab with whole columns. The innermost loop runs along x, and fills the vector units.

#include <storm/tuned/sound.hpp>

#include <squall/launch/launch.hpp>

namespace squall::storm::tuned {

class CpuLoops {
public:
  static constexpr int widest_strip = 256;

  CpuLoops(const DefaultExec& exec, const Block& block, const Level* levels)
      : exec_(exec),
        block_(block),
        levels_(levels),
        scratch_("squall::storm::scratch", exec.concurrency(), (4 * block.nz + 2) * row) {}

  /// Calls `kernel(level, cell)`.
  template <class Kernel>
  void cells(const std::string& label, const Columns& range, const Kernel& kernel) const {
    each_row(label, range, kernel,
             [](const Kernel& k, const Level& level, Index first, int count, double*) {
               SQUALL_VECTORIZE
               for (int i = 0; i < count; ++i) k(level, first + i);
             });
  }

  /// Stores each part's `value` in its `out`. One part at a time leaves enough registers.
  template <class Kernel>
  void parts(const std::string& label, const Columns& range, const Kernel& kernel) const {
    each_row(label, range, kernel,
             [](const Kernel& k, const Level& level, Index first, int count, double*) {
               [&]<int... part>(std::integer_sequence<int, part...>) {
                 (part_of_row<part>(k, level, first, count), ...);
               }(std::make_integer_sequence<int, Kernel::parts>());
             });
  }

  /// Calls `kernel(level, cell, is_needed)`, at least for the cells that have a `need`.
  template <class Kernel> void where_needed(const std::string& label, const Kernel& kernel) const {
    each_row(label, block_.columns(), kernel,
             [](const Kernel& k, const Level& level, Index first, int count, double* needs) {
               SQUALL_VECTORIZE
               for (int i = 0; i < count; ++i) needs[i] = k.need(level, first + i);
               const auto is_needed = [&](int i) {
                 return std::any_of(needs + i, needs + std::min(i + 8, count),
                                    [](double need) { return need > 0; });
               };
               for (int from = 0, to = 0; from < count; from = to + 8) {
                 for (to = from; to < count && is_needed(to);) to += 8;
                 const int end = std::min(to, count);
                 SQUALL_VECTORIZE
                 for (int i = from; i < end; ++i) k(level, first + i, needs[i] > 0);
               }
             });
  }

  /// Sweeps up and down all the columns of a strip together.
  template <Turn turn> void columns(const std::string& label, const Sound<turn>& kernel) const {
    each_strip(label, block_.columns(), [&](Index first, int count, double* scratch) {
      solve_strip(kernel, first, count, scratch);
    });
  }

private:
  static constexpr Index row = widest_strip + 8;  // of the scratch memory

  template <class Work>
  void each_strip(const std::string& label, const Columns& range, const Work& work) const {
    const int threads = static_cast<int>(scratch_.extent(0));
    // With few slabs, their strips are narrower, so that every thread gets the same number.
    const int least = (range.nx + widest_strip - 1) / widest_strip;
    const int wanted = range.ny >= 4 * threads ? least : (least + threads - 1) / threads * threads;
    const int width = ((range.nx + wanted - 1) / wanted + 7) / 8 * 8;
    const int across = (range.nx + width - 1) / width;
    parallel_for(exec_, label, threads, [&](int thread) {
      const Interval own = share_of(Index{across} * range.ny, threads, thread);
      for (Index strip = own.first; strip < own.end(); ++strip) {
        const int i = static_cast<int>(strip % across) * width;
        work(block_.at(0, range.y0 + static_cast<int>(strip / across), range.x0 + i),
             std::min(width, range.nx - i), &scratch_(thread, 0));
      }
    });
  }

  template <class Kernel, class Row>
  void each_row(const std::string& label, const Columns& range, const Kernel& kernel,
                const Row& run_row) const {
    each_strip(label, range, [&](Index first, int count, double* scratch) {
      rows_of_strip(kernel, run_row, first, count, scratch);
    });
  }

  // The stores of a kernel cannot change these functions' own copies of it and of a level.

  template <class Kernel, class Row>
  [[gnu::flatten, gnu::noinline]] void rows_of_strip(const Kernel kernel, const Row& run_row,
                                                     Index first, int count,
                                                     double* scratch) const {
    for (int k = 0; k < block_.nz; ++k) {
      const Level level = levels_[k];
      run_row(kernel, level, first + Index{k} * block_.sz, count, scratch);
    }
  }

  template <int part, class Kernel>
  static void part_of_row(const Kernel& kernel, const Level& level, Index first, int count) {
    SQUALL_VECTORIZE
    for (int i = 0; i < count; ++i)
      kernel.out[part][first + i] = kernel.template value<part>(level, first + i);
  }

  template <Turn turn>
  [[gnu::flatten, gnu::noinline]] void solve_strip(const Sound<turn> kernel, Index first, int count,
                                                   double* scratch) const {
    const int nz = block_.nz;
    double* const from_below = scratch + 4 * row * nz;  // the thrust of the cells under a level
    double* const net = from_below + row;
    // Each level has four rows: the known rho and Theta, and its eliminated ratio and value.
    for (int k = 0; k < nz; ++k) {
      const Level level = levels_[k];
      const Index c = first + Index{k} * block_.sz;
      double* const own = scratch + 4 * row * k;
      SQUALL_VECTORIZE
      for (int i = 0; i < count; ++i) {
        Thrust thrust{};
        const Known known = kernel.compress(level, c + i, thrust);
        own[i] = known.rho;
        own[row + i] = known.Theta;
        net[i] = thrust.on_lower - from_below[i];
        from_below[i] = thrust.on_upper;
      }
      if (k == 0) {
        std::fill_n(own + 2 * row, 2 * row, 0.0);
        continue;
      }
      SQUALL_VECTORIZE
      for (int i = 0; i < count; ++i) {
        const Eliminated here =
            eliminate(kernel.equation(level, c + i, net[i]), {own[i - 2 * row], own[i - row]});
        own[2 * row + i] = here.ratio;
        own[3 * row + i] = here.value;
      }
    }
    double* const above = net;
    std::fill_n(above, count, 0.0);
    for (int k = nz - 1; k >= 0; --k) {
      const Level level = levels_[k];
      const Index c = first + Index{k} * block_.sz;
      const double* const own = scratch + 4 * row * k;
      SQUALL_VECTORIZE
      for (int i = 0; i < count; ++i) {
        const double below = substitute({own[2 * row + i], own[3 * row + i]}, above[i]);
        kernel.finish(level, c + i, {own[i], own[row + i]}, below, above[i]);
        above[i] = below;
      }
    }
  }

  DefaultExec exec_;
  Block block_;
  const Level* levels_;
  Array<double**> scratch_;
};

}  // namespace squall::storm::tuned
