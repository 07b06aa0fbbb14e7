#pragma once

// Takes the tuned kernels through a block on a CPU. A thread works on strips, each of which is a
// part of one slab with whole columns. The innermost loop runs along x, and fills the vector units.

#include <storm/tuned/clear_rows.hpp>
#include <storm/tuned/sound.hpp>

#include <squall/launch/launch.hpp>

namespace squall::storm::tuned {

template <class Value> class CpuLoops {
public:
  using Real = Value;

  /// Cutting the rows to work on an interior first would cost a CPU far more than its messages do.
  /// So no region here has a hole.
  static constexpr bool overlaps_halos = false;

  /// No kernel of transport.hpp may have more than `most_parts`.
  CpuLoops(const DefaultExec& exec, const Block& block, const Level<Real>* levels, int most_parts)
      : exec_(exec),
        block_(block),
        levels_(levels),
        widest_(widest_strip(block)),
        row_(std::min(widest_, block.nx / 8 * 8 + 8) + 8),
        scratch_("squall::storm::scratch", exec.concurrency(),
                 std::max(most_parts, 4) * (block.nz + 2) * row_) {}

  /// Calls `kernel(level, cell)`.
  template <class Kernel>
  void cells(const std::string& label, const Region& region, const Kernel& kernel) const {
    each_row(label, region, kernel,
             [](const Kernel& k, const Level<Real>& level, Index first, int count, Real*) {
               SQUALL_VECTORIZE
               for (int i = 0; i < count; ++i) k(level, first + i);
             });
  }

  /// Runs a kernel of transport.hpp.
  template <class Kernel>
  void parts(const std::string& label, const Region& region, const Kernel& kernel) const {
    parallel_for(exec_, label, scratch_.extent(0), [&](int thread) {
      std::array<ClearRows, Kernel::parts> clear;
      strips_of_thread(region.all, thread, [&](const Strip& strip) {
        transport_strip(kernel, strip, clear.data(),
                        std::make_integer_sequence<int, Kernel::parts>());
      });
    });
  }

  /// Calls `kernel(level, cell, is_needed)`, at least for the cells that have a `need`.
  template <class Kernel> void where_needed(const std::string& label, const Kernel& kernel) const {
    each_row(label, {block_.columns()}, kernel,
             [](const Kernel& k, const Level<Real>& level, Index first, int count, Real* needs) {
               SQUALL_VECTORIZE
               for (int i = 0; i < count; ++i) needs[i] = k.need(level, first + i);
               const auto is_needed = [&](int i) {
                 return std::any_of(needs + i, needs + std::min(i + 8, count),
                                    [](Real need) { return need > 0; });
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
  template <SoundStep which>
  void columns(const std::string& label, const Region& region, const Sound<Real>& kernel) const {
    each_strip(label, region, [&](const Strip& strip) {
      solve_strip<which>(kernel, strip.first, strip.count, strip.scratch);
    });
  }

private:
  /// Whole rows stream best from memory. Only a grid with one slab is faster in narrow strips.
  static int widest_strip(const Block& block) { return block.sy == 0 ? 256 : 1024 + 16; }

  struct Strip {
    Index first;  ///< its first cell
    int count;    ///< of columns
    Real* scratch;
    bool follows;  ///< whether this thread has just done the same columns of the slab before
  };

  /// Calls `body(i)` for the `count` cells of a row. A kernel has more streams than a
  /// processor can follow by itself, so for each cache line this asks for the one `ahead` in each.
  template <std::size_t N, class Body>
  static void along_row(const std::array<const Real*, N>& streams, Index ahead, int count,
                        const Body& body) {
    constexpr int line = 64 / sizeof(Real);
    int i = 0;
    for (; i + line <= count; i += line) {
      for (const Real* const stream : streams) prefetch(stream + ahead + i);
      SQUALL_VECTORIZE
      SQUALL_VECTOR_LOOP
      for (int n = 0; n < line; ++n) body(i + n);
    }
    for (; i < count; ++i) body(i);
  }

  template <class Work>
  void each_strip(const std::string& label, const Region& region, const Work& work) const {
    parallel_for(exec_, label, scratch_.extent(0),
                 [&](int thread) { strips_of_thread(region.all, thread, work); });
  }

  template <class Work>
  void strips_of_thread(const Columns& box, int thread, const Work& work) const {
    const int threads = static_cast<int>(scratch_.extent(0));
    // With few slabs, their strips are narrower, so that every thread gets the same number.
    const int least = (box.nx + widest_ - 1) / widest_;
    const int wanted = box.ny >= 4 * threads ? least : (least + threads - 1) / threads * threads;
    const int width = ((box.nx + wanted - 1) / wanted + 7) / 8 * 8;
    const Interval own = share_of(Index{(box.nx + width - 1) / width} * box.ny, threads, thread);
    for (Index strip = own.first; strip < own.end(); ++strip) {
      const int i = static_cast<int>(strip / box.ny) * width;
      const int j = static_cast<int>(strip % box.ny);
      work(Strip{block_.at(0, box.y0 + j, box.x0 + i), std::min(width, box.nx - i),
                 &scratch_(thread, 0), strip > own.first && j > 0});
    }
  }

  template <class Kernel, class Row>
  void each_row(const std::string& label, const Region& region, const Kernel& kernel,
                const Row& run_row) const {
    each_strip(label, region, [&](const Strip& strip) { rows_of_strip(kernel, run_row, strip); });
  }

  // The stores of a kernel cannot change these functions' own copies of it and of a level.

  template <class Kernel, class Row>
  [[gnu::flatten, gnu::noinline]] void rows_of_strip(const Kernel kernel, const Row& run_row,
                                                     const Strip strip) const {
    for (int k = 0; k < block_.nz; ++k) {
      const Level<Real> level = levels_[k];
      run_row(kernel, level, strip.first + Index{k} * block_.sz, strip.count, strip.scratch);
    }
  }

  template <class Kernel, int... part>
  [[gnu::flatten, gnu::noinline]] void transport_strip(
      const Kernel kernel, const Strip strip, ClearRows* clear,
      std::integer_sequence<int, part...> /*parts*/) const {
    std::fill_n(strip.scratch, Kernel::parts * row_, Real{0});  // Nothing passes the floor.
    (look_around<part>(kernel, strip, clear[part]), ...);
    for (int k = 0; k < block_.nz; ++k) {
      const Level<Real> level = levels_[k];
      (transport_row<part>(kernel, level, k, strip, clear[part]), ...);
    }
  }

  template <int part, class Kernel>
  void look_around(const Kernel& kernel, const Strip& strip, ClearRows& clear) const {
    if constexpr (Kernel::is_sparse(part))
      clear.move_to(block_, kernel.q[part] + strip.first, strip.count, strip.follows);
  }

  /// It works out each flux once. Those through the upper faces along z and y wait in the scratch
  /// memory for the next level and the next slab.
  template <int part, class Kernel>
  void transport_row(const Kernel& kernel, const Level<Real>& level, int k, const Strip& strip,
                     const ClearRows& clear) const {
    const Index c = strip.first + Index{k} * block_.sz;
    const int count = strip.count;
    Real* const below = strip.scratch + part * row_;
    Real* const west = strip.scratch + Kernel::parts * row_;
    Real* const south = strip.scratch + (Kernel::parts * (2 + k) + part) * row_;
    if constexpr (Kernel::is_sparse(part)) {
      if (clear.is_clear(k)) {
        along_row(kernel.template streams_when_clear<part>(), c + block_.sz, count, [&](int i) {
          kernel.out[part][c + i] = kernel.template after<part>(c + i, 0);
          below[i] = south[i] = 0;
        });
        return;
      }
    }
    SQUALL_VECTORIZE
    for (int i = 0; i <= count; ++i) west[i] = kernel.template flux<part, along_x, 0>(level, c + i);
    if (!strip.follows) {
      SQUALL_VECTORIZE
      for (int i = 0; i < count; ++i)
        south[i] = kernel.template flux<part, along_y, 0>(level, c + i);
    }
    along_row(kernel.template streams<part>(), c + block_.sz, count, [&](int i) {
      const Real above = kernel.template flux<part, along_z, 1>(level, c + i);
      const Real north = kernel.template flux<part, along_y, 1>(level, c + i);
      kernel.out[part][c + i] = kernel.template value<part>(
          level, c + i, {{below[i], south[i], west[i]}, {above, north, west[i + 1]}});
      below[i] = above;
      south[i] = north;
    });
  }

  template <SoundStep which>
  [[gnu::flatten, gnu::noinline]] void solve_strip(const Sound<Real> kernel, Index first, int count,
                                                   Real* scratch) const {
    const int nz = block_.nz;
    const Index row = row_;
    const auto upward = kernel.template streams_up<which>();
    const auto downward = kernel.template streams_down<which>();
    Real* const from_below = scratch + 4 * row * nz;  // the thrust of the cells under a level
    Real* const net = from_below + row;
    // Each level has four rows: the known rho and Theta, and its eliminated ratio and value.
    for (int k = 0; k < nz; ++k) {
      const Level<Real> level = levels_[k];
      const Index c = first + Index{k} * block_.sz;
      Real* const own = scratch + 4 * row * k;
      along_row(upward, c + block_.sz, count, [&](int i) {
        Thrust<Real> thrust{};
        const Known<Real> known = kernel.template compress<which>(level, c + i, thrust);
        own[i] = known.rho;
        own[row + i] = known.Theta;
        net[i] = thrust.on_lower - from_below[i];
        from_below[i] = thrust.on_upper;
      });
      if (k == 0) {
        std::fill_n(own + 2 * row, 2 * row, Real{0});
        continue;
      }
      SQUALL_VECTORIZE
      for (int i = 0; i < count; ++i) {
        const Eliminated<Real> here =
            eliminate(kernel.template equation<which>(level, c + i, net[i]),
                      {own[i - 2 * row], own[i - row]});
        own[2 * row + i] = here.ratio;
        own[3 * row + i] = here.value;
      }
    }
    Real* const above = net;
    std::fill_n(above, count, Real{0});
    for (int k = nz - 1; k >= 0; --k) {
      const Level<Real> level = levels_[k];
      const Index c = first + Index{k} * block_.sz;
      const Real* const own = scratch + 4 * row * k;
      along_row(downward, c - block_.sz, count, [&](int i) {
        const Real below = substitute({own[2 * row + i], own[3 * row + i]}, above[i]);
        kernel.template finish<which>(level, c + i, {own[i], own[row + i]}, below, above[i]);
        above[i] = below;
      });
    }
  }

  DefaultExec exec_;
  Block block_;
  const Level<Real>* levels_;
  int widest_;
  Index row_;  // of the scratch memory
  Array<Real**> scratch_;
};

}  // namespace squall::storm::tuned
