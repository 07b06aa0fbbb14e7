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
    each_strip(label, region, [&](const Strip& strip) {
      transport_strip(kernel, strip, std::make_integer_sequence<int, Kernel::parts>());
    });
  }

  /// The same for that of the water. One piece of code serves every species of every scheme.
  template <class Kernel>
  void species(const std::string& label, const Region& region, const Kernel& kernel) const {
    std::array<decltype(kernel.template some<1>(0)), Kernel::parts> each;
    for (int kind = 0; kind < Kernel::parts; ++kind) each[kind] = kernel.template some<1>(kind);
    each_species(label, region, each.data(), Kernel::parts);
  }

  /// Calls `kernel(level, cell, is_needed)`, at least for the cells whose `need` is positive.
  template <class Kernel>
  void where_needed(const std::string& label, const Region& region, const Kernel& kernel) const {
    each_row(label, region, kernel,
             [](const Kernel& k, const Level<Real>& level, Index first, int count, Real* needs) {
               along_needed(
                   count, needs, [&](int i) { return k.need(level, first + i); },
                   [&](int i) { k(level, first + i, needs[i] > 0); });
             });
  }

  /// Takes the Fall down through all the columns of a strip together.
  template <class Kernel> void downwards(const std::string& label, const Kernel& kernel) const {
    each_strip(label, {block_.columns()}, [&](const Strip& strip) {
      for (int step = 0; step < kernel.steps; ++step) fall_through(kernel, strip);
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
    Index place;  ///< of that on the ground, which has rows but no levels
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

  /// Calls `body(i)` for each run of 8 cells in which any has a positive `need(i)`.
  template <class Need, class Body>
  static void along_needed(int count, Real* needs, const Need& need, const Body& body) {
    constexpr int run = 8;
    int needed = 0;
    SQUALL_VECTORIZE
    for (int i = 0; i < count; ++i) {
      needs[i] = need(i);
      needed += needs[i] > 0 ? 1 : 0;
    }
    if (needed == 0) return;
    const auto is_needed = [&](int i) {
      return std::any_of(needs + i, needs + std::min(i + run, count),
                         [](Real one) { return one > 0; });
    };
    for (int from = 0, to = 0; from < count; from = to + run) {
      for (to = from; to < count && is_needed(to);) to += run;
      const int end = std::min(to, count);
      SQUALL_VECTORIZE
      for (int i = from; i < end; ++i) body(i);
    }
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
      work(Strip{block_.at(0, box.y0 + j, box.x0 + i), Index{box.y0 + j} * block_.sz + box.x0 + i,
                 std::min(width, box.nx - i), &scratch_(thread, 0), strip > own.first && j > 0});
    }
  }

  template <class Kernel, class Row>
  void each_row(const std::string& label, const Region& region, const Kernel& kernel,
                const Row& run_row) const {
    each_strip(label, region, [&](const Strip& strip) { rows_of_strip(kernel, run_row, strip); });
  }

  // The stores of a kernel cannot change these functions' own copies of it and of a level.

  template <class Kernel, class Row>
  [[gnu::noinline]] SQUALL_FLATTEN void rows_of_strip(const Kernel kernel, const Row& run_row,
                                                      const Strip strip) const {
    for (int k = 0; k < block_.nz; ++k) {
      const Level<Real> level = levels_[k];
      run_row(kernel, level, strip.first + Index{k} * block_.sz, strip.count, strip.scratch);
    }
  }

  template <class Kernel>
  [[gnu::noinline]] SQUALL_FLATTEN void fall_through(const Kernel kernel, const Strip strip) const {
    const Index row = row_;
    Real* const needs = strip.scratch + Kernel::species * row;
    std::fill_n(strip.scratch, Kernel::species * row, Real{0});
    const auto arriving = [&](int i) {
      typename Kernel::Amounts amounts{};
      Kernel::each_species([&](int kind) { amounts[kind] = strip.scratch[kind * row + i]; });
      return amounts;
    };
    for (int k = block_.nz - 1; k >= 0; --k) {
      const Level<Real> level = levels_[k];
      const Index c = strip.first + Index{k} * block_.sz;
      along_needed(
          strip.count, needs, [&](int i) { return kernel.need(c + i, arriving(i)); },
          [&](int i) {
            const typename Kernel::Amounts leaving = kernel(level, c + i, arriving(i));
            Kernel::each_species([&](int kind) { strip.scratch[kind * row + i] = leaving[kind]; });
          });
    }
    for (int i = 0; i < strip.count; ++i) kernel.land(strip.place + i, arriving(i));
  }

  /// Where one of so many parts keeps its fluxes through the upper faces along z and y, for the
  /// next level and the next slab.
  struct Fluxes {
    Real* below;
    Real* south;
    Real* west;
  };

  Fluxes fluxes_of(const Strip& strip, int k, int part, int parts) const {
    return {strip.scratch + part * row_, strip.scratch + (parts * (2 + k) + part) * row_,
            strip.scratch + parts * row_};
  }

  template <class Kernel, int... part>
  [[gnu::noinline]] SQUALL_FLATTEN void transport_strip(
      const Kernel kernel, const Strip strip, std::integer_sequence<int, part...> /*parts*/) const {
    std::fill_n(strip.scratch, Kernel::parts * row_, Real{0});  // Nothing passes the floor.
    for (int k = 0; k < block_.nz; ++k) {
      const Level<Real> level = levels_[k];
      (transport_row<part>(kernel, level, k, strip, fluxes_of(strip, k, part, Kernel::parts)), ...);
    }
  }

  template <class Kernel>
  void each_species(const std::string& label, const Region& region, const Kernel* each,
                    int count) const {
    parallel_for(exec_, label, scratch_.extent(0), [&](int thread) {
      std::array<ClearRows, most_species> clear;
      strips_of_thread(region.all, thread,
                       [&](const Strip& strip) { water_strip(each, count, strip, clear.data()); });
    });
  }

  /// Most air has vapour, and none of the other species.
  template <class Kernel>
  [[gnu::noinline]] SQUALL_FLATTEN void water_strip(const Kernel* each, int count,
                                                    const Strip strip, ClearRows* clear) const {
    std::fill_n(strip.scratch, count * row_, Real{0});
    for (int kind = cloud; kind < count; ++kind)
      clear[kind].move_to(block_, each[kind].q[0] + strip.first, strip.count, strip.follows);
    for (int k = 0; k < block_.nz; ++k) {
      const Level<Real> level = levels_[k];
      const Index c = strip.first + Index{k} * block_.sz;
      for (int kind = 0; kind < count; ++kind) {
        const Kernel kernel = each[kind];
        const Fluxes kept = fluxes_of(strip, k, kind, count);
        if (kind == vapour || !clear[kind].is_clear(k)) {
          transport_row<0>(kernel, level, k, strip, kept);
          continue;
        }
        along_row(kernel.template streams_when_clear<0>(), c + block_.sz, strip.count, [&](int i) {
          kernel.out[0][c + i] = kernel.template after<0>(c + i, 0);
          kept.below[i] = kept.south[i] = 0;
        });
      }
    }
  }

  /// It works out each flux once.
  template <int part, class Kernel>
  void transport_row(const Kernel& kernel, const Level<Real>& level, int k, const Strip& strip,
                     const Fluxes& kept) const {
    const Index c = strip.first + Index{k} * block_.sz;
    const int count = strip.count;
    Real* const below = kept.below;
    Real* const south = kept.south;
    Real* const west = kept.west;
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
  [[gnu::noinline]] SQUALL_FLATTEN void solve_strip(const Sound<Real> kernel, Index first,
                                                    int count, Real* scratch) const {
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
