#pragma once

// Takes the tuned kernels through a block on a GPU. docs/kernels/storm.md has a drawing.

#include <storm/tuned/sound.hpp>

#include <squall/launch/launch.hpp>

namespace squall::storm::tuned {

inline constexpr int team_size = 256;

/// Gives each thread a cell. Those of a team form a brick, so that their stencils share its cache.
template <class Real> class Bricks {
public:
  static constexpr int wide = 32;
  static constexpr int high = 4;
  static constexpr int deep = team_size / wide / high;

  Bricks(const Block& block, const Level<Real>* levels, const Region& region)
      : block_(block),
        levels_(levels),
        range_(region.all),
        hole_(region.hole),
        across_((skipped() + range_.nx + wide - 1) / wide),
        up_((block.nz + high - 1) / high),
        by_across_(across_),
        by_up_(up_) {}

  Index threads() const {
    return Index{across_} * up_ * ((range_.ny + deep - 1) / deep) * team_size;
  }

  /// Calls `work(level, cell)`, unless the thread lies beyond the region.
  template <class Work>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Index thread, const Work& work) const {
    const auto brick = static_cast<std::uint32_t>(static_cast<std::uint64_t>(thread) / team_size);
    const auto own = static_cast<std::uint32_t>(thread) % team_size;
    const std::uint32_t row = by_across_.quotient(brick);
    const std::uint32_t slab = by_up_.quotient(row);
    const int i = static_cast<int>((brick - row * across_) * wide + own % wide) - skipped();
    const auto k = static_cast<int>((row - slab * up_) * high + own / wide % high);
    const auto j = static_cast<int>(slab * deep + own / wide / high);
    if (i >= 0 && i < range_.nx && j < range_.ny && k < block_.nz &&
        !hole_.has(range_.y0 + j, range_.x0 + i))
      work(levels_[k], block_.at(k, range_.y0 + j, range_.x0 + i));
  }

private:
  /// A region may start among the ghosts, where a store of floats would fill only part of a sector.
  /// So their bricks start so many columns earlier.
  KOKKOS_FORCEINLINE_FUNCTION int skipped() const {
    return sizeof(Real) == 4 ? range_.x0 & (wide - 1) : 0;
  }

  Block block_;
  const Level<Real>* levels_;
  Columns range_;
  Columns hole_;
  std::uint32_t across_;
  std::uint32_t up_;
  Divider<std::uint32_t> by_across_;
  Divider<std::uint32_t> by_up_;
};

template <class Real, class Kernel> struct EachCell {
  Bricks<Real> bricks;
  Kernel kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const { bricks.visit(thread, kernel); }
};

/// It stores nothing until it has all its parts, so that their loads can overlap.
template <class Real, class Kernel> struct AllParts {
  Kernel kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    run(level, c, std::make_integer_sequence<int, Kernel::parts>());
  }

  template <int part, int side>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Real, axes> fluxes(const Level<Real>& level,
                                                               Index c) const {
    return {kernel.template flux<part, along_z, side>(level, c),
            kernel.template flux<part, along_y, side>(level, c),
            kernel.template flux<part, along_x, side>(level, c)};
  }

  template <int... part>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Level<Real>& level, Index c,
                                       std::integer_sequence<int, part...> /*parts*/) const {
    const Real values[]{kernel.template value<part>(
        level, c, {fluxes<part, 0>(level, c), fluxes<part, 1>(level, c)})...};
    ((kernel.out[part][c] = values[part]), ...);
  }
};

template <class Real, class Kernel> struct IfNeeded {
  Kernel kernel;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    if (kernel.need(level, c) > 0) kernel(level, c, true);
  }
};

/// Gives each thread a column, which it takes the Fall down through.
template <class Real, class Kernel> struct EachColumn {
  Kernel kernel;
  Block block;
  const Level<Real>* levels;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const {
    const auto j = static_cast<int>(thread / block.nx);
    const auto i = static_cast<int>(thread % block.nx);
    for (int step = 0; step < kernel.steps; ++step) {
      typename Kernel::Amounts arriving{};
      for (int k = block.nz - 1; k >= 0; --k) {
        const Index c = block.at(k, j, i);
        if (kernel.need(c, arriving) > 0) arriving = kernel(levels[k], c, arriving);
      }
      kernel.land(Index{j} * block.sz + i, arriving);
    }
  }
};

/// A team takes some neighbouring columns of one slab. All its threads set up the equations, one
/// for each column solves them in scratch memory, and all finish the cells.
template <class Real, SoundStep which> class SoundTeams {
public:
  static constexpr int cells_a_thread = 5;
  static_assert(team_size * cells_a_thread >= most_levels);

  SoundTeams(const Sound<Real>& kernel, const Block& block, const Level<Real>* levels,
             const Region& region)
      : kernel_(kernel), block_(block), levels_(levels), range_(region.all), hole_(region.hole) {
    while ((team_size >> shift_) * cells_a_thread < block.nz) --shift_;
    across_ = ((range_.nx - 1) >> shift_) + 1;
  }

  int teams() const { return across_ * range_.ny; }
  KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return 4 * sizeof(Real) * ((block_.nz + 1) << shift_);
  }

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int nz = block_.nz;
    const int wide = 1 << shift_;
    const int x = team.team_rank() & (wide - 1);
    const int lowest = team.team_rank() >> shift_;
    const int apart = team_size >> shift_;
    const int first = range_.x0 + team.league_rank() % across_ * wide;
    const int j = range_.y0 + team.league_rank() / across_;
    if (hole_.has(j, first)) return;  // Its edges are those of teams.
    const int top = range_.has(j, first + x) ? nz : 0;
    const Index floor = block_.at(0, j, first + x);
    Real* const below = static_cast<Real*>(team_scratch(team, scratch_bytes())) + x;
    Real* const here = below + (nz + 1) * wide;
    Real* const above = here + (nz + 1) * wide;
    Real* const right = above + (nz + 1) * wide;

    Known<Real> known[cells_a_thread];
    SQUALL_UNROLL
    for (int n = 0; n < cells_a_thread; ++n) {
      const int k = lowest + n * apart;
      if (k >= top) continue;
      Thrust<Real> thrust{};
      known[n] = kernel_.template compress<which>(levels_[k], floor + Index{k} * block_.sz, thrust);
      right[k * wide] = thrust.on_lower;
      here[(k + 1) * wide] = thrust.on_upper;
    }
    team.team_barrier();
    SQUALL_UNROLL
    for (int n = 0; n < cells_a_thread; ++n) {
      const int k = lowest + n * apart;
      if (k >= top || k == 0) continue;
      const int at = k * wide;
      const Equation<Real> row = kernel_.template equation<which>(
          levels_[k], floor + Index{k} * block_.sz, right[at] - here[at]);
      below[at] = row.below;
      here[at] = row.here;
      above[at] = row.above;
      right[at] = row.right;
    }
    team.team_barrier();
    if (lowest == 0 && top > 0) solve(below, here, above, right, wide);
    team.team_barrier();
    SQUALL_UNROLL
    for (int n = 0; n < cells_a_thread; ++n) {
      const int k = lowest + n * apart;
      if (k >= top) continue;
      kernel_.template finish<which>(levels_[k], floor + Index{k} * block_.sz, known[n],
                                     right[k * wide], right[(k + 1) * wide]);
    }
  }

private:
  /// Leaves W in `right`. Each equation is read before the one below it is done.
  KOKKOS_FORCEINLINE_FUNCTION void solve(const Real* below, const Real* here, Real* above,
                                         Real* right, int wide) const {
    const int lid = block_.nz * wide;
    Eliminated<Real> done;
    Equation<Real> row{below[wide], here[wide], above[wide], right[wide]};
    for (int at = wide; at < lid; at += wide) {
      const Equation<Real> next{below[at + wide], here[at + wide], above[at + wide],
                                right[at + wide]};
      done = eliminate(row, done);
      above[at] = done.ratio;
      right[at] = done.value;
      row = next;
    }
    Real W = right[lid] = 0;
    for (int at = lid - wide; at > 0; at -= wide) {
      const Eliminated<Real> next{above[at - wide], right[at - wide]};
      right[at] = W = substitute(done, W);
      done = next;
    }
    right[0] = 0;
  }

  Sound<Real> kernel_;
  Block block_;
  const Level<Real>* levels_;
  Columns range_;
  Columns hole_;
  int shift_ = 5;  // A team has 2^shift columns.
  int across_;
};

/// Launches on Kokkos's device. The tests have a stand-in for it.
struct OnDevice {
  /// The fewer teams that must fit on a multiprocessor, the more registers a thread gets. With more
  /// than two, AMD's GPUs would spill some.
  template <int resident>
  using Limits = ExecTraits<>::LaunchBounds<
      team_size,
      (ExecTraits<>::backend == Backend::hip && resident > 2 ? 2 : resident) * team_size>;
  // Without the hint, a functor of this size would be copied to constant memory at each launch.
  static constexpr auto by_argument = Kokkos::Experimental::WorkItemProperty::HintLightWeight;

  template <int resident, class Functor>
  static void threads(const DefaultExec& exec, const std::string& label, Index count,
                      const Functor& functor) {
    const Kokkos::RangePolicy<DefaultExec, Kokkos::IndexType<Index>, Limits<resident>> policy(
        exec, 0, count);
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, by_argument), functor);
  }

  template <class Functor>
  static void teams(const DefaultExec& exec, const std::string& label, const Functor& functor) {
    Kokkos::TeamPolicy<DefaultExec, Limits<4>> policy(exec, functor.teams(), team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(functor.scratch_bytes()));
    Kokkos::parallel_for(label, Kokkos::Experimental::require(policy, by_argument), functor);
  }
};

/// It has the members of CpuLoops.
template <class Value, class Launcher = OnDevice> class GpuLoops {
public:
  using Real = Value;

  static constexpr bool overlaps_halos = true;

  GpuLoops(const DefaultExec& exec, const Block& block, const Level<Real>* levels,
           int /*most_parts*/)
      : exec_(exec), block_(block), levels_(levels) {}

  template <int resident = 3, class Kernel>
  void cells(const std::string& label, const Region& region, const Kernel& kernel) const {
    const Bricks<Real> bricks(block_, levels_, region);
    Launcher::template threads<resident>(exec_, label, bricks.threads(),
                                         EachCell<Real, Kernel>{bricks, kernel});
  }

  template <class Kernel>
  void parts(const std::string& label, const Region& region, const Kernel& kernel) const {
    constexpr int resident = (Kernel::needs_many_registers ? 2 : 3) + (sizeof(Real) == 4 ? 1 : 0);
    cells<resident>(label, region, AllParts<Real, Kernel>{kernel});
  }

  /// A thread has the registers for three species at once.
  template <int from = 0, class Kernel>
  void species(const std::string& label, const Region& region, const Kernel& kernel) const {
    constexpr int count = std::min(3, Kernel::parts - from);
    parts(label, region, kernel.template some<count>(from));
    if constexpr (from + count < Kernel::parts) species<from + count>(label, region, kernel);
  }

  template <class Kernel>
  void where_needed(const std::string& label, const Region& region, const Kernel& kernel) const {
    constexpr int resident = !Kernel::needs_many_registers ? 3 : sizeof(Real) == 4 ? 2 : 1;
    cells<resident>(label, region, IfNeeded<Real, Kernel>{kernel});
  }

  template <class Kernel> void downwards(const std::string& label, const Kernel& kernel) const {
    Launcher::template threads<2>(exec_, label, Index{block_.ny} * block_.nx,
                                  EachColumn<Real, Kernel>{kernel, block_, levels_});
  }

  template <SoundStep which>
  void columns(const std::string& label, const Region& region, const Sound<Real>& kernel) const {
    Launcher::teams(exec_, label, SoundTeams<Real, which>(kernel, block_, levels_, region));
  }

private:
  DefaultExec exec_;
  Block block_;
  const Level<Real>* levels_;
};

template <class Real> using DeviceLoops = GpuLoops<Real>;

}  // namespace squall::storm::tuned
