#pragma once

// Both passes for GPUs. One group of lanes owns a piece of a line, and each lane keeps a run of
// neighbouring cells in registers. A stage trades three edge cells and one flux with the lanes on
// either side, so it never waits at a barrier. Most tiles take a short path, and only those that
// meet a wall, a forcing or an extreme pressure pay for it.

#include <weather/tuned/run_fluxes.hpp>
#include <weather/tuned/tile.hpp>
#include <weather/tuned/tile_faces.hpp>

namespace squall::weather {

template <class Real, Axis A, bool Viscous, class Shape> class TilePass {
  static constexpr int cells = Shape::cells;
  using Cells = Tile<Real, A, Shape>;
  using Faces = TileFaces<Real, A, Viscous, Shape>;
  using Exchange = LaneExchange<Real, variables, Shape::team_size>;
  using OwnRun = Run<Real, A, Viscous, cells, Faces>;

public:
  static constexpr int team_size = Shape::team_size;
  static constexpr std::size_t scratch_bytes =
      Cells::scratch_bytes + Faces::scratch_bytes + Exchange::scratch_bytes;

  static int edge(int reach) { return Shape::length - 2 * reach; }

  static void launch(const DefaultExec& exec, const Pass<Real, A>& pass) {
    static const std::string label =
        A == Axis::x ? "squall::weather::sweep_x" : "squall::weather::sweep_z";
    using Bounds = ExecTraits<>::LaunchBounds<team_size, Shape::resident>;
    const TilePass kernel(pass);
    Kokkos::TeamPolicy<DefaultExec, Bounds> policy(exec, kernel.teams(), team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    Kokkos::parallel_for(label,
                         Kokkos::Experimental::require(
                             policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                         kernel);
  }

  explicit TilePass(const Pass<Real, A>& pass)
      : pass_(pass),
        cover_(pass, Shape::length),
        teams_in_x_(A == Axis::x ? cover_.count() : bundles()) {}

  int teams() const { return cover_.count() * bundles(); }

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Domain<Real>& domain = pass_.domain;
    // Consecutive teams work on consecutive memory.
    const int in_x = team.league_rank() % teams_in_x_;
    const int in_z = team.league_rank() / teams_in_x_;
    const Cells tile(team, pass_, (A == Axis::x ? in_z : in_x) * Shape::lines, cover_,
                     A == Axis::x ? in_x : in_z);
    Exchange exchange(team);
    Faces faces;
    tile.load([&] { faces.load(team, domain, tile); });
    team.team_barrier();

    // Every choice here is the same for all the threads that exchange values.
    const OwnRun run{domain, faces, tile.i(), tile.k()};
    const bool bounded = domain.template has_boundary<A>(tile.columns(), tile.rows());
    const bool forced = domain.has_sources(tile.columns(), tile.rows());
    int done = 0;
    if (!bounded && !forced) {
      SQUALL_NO_UNROLL
      while (done < pass_.stage_count &&
             sweep<SpeculativeFluxes<OwnRun>>(team, exchange, tile, run, false))
        done += 3;
    }
    SQUALL_NO_UNROLL
    for (; done < pass_.stage_count; done += 3) {
      if constexpr (A == Axis::x) {
        if (bounded) {
          sweep<OpenFluxes<OwnRun>>(team, exchange, tile, run, forced);
          continue;
        }
      }
      sweep<CarefulFluxes<OwnRun>>(team, exchange, tile, run, forced);
    }
    team.team_barrier();
    tile.store();
  }

private:
  int bundles() const { return divide_up(pass_.lines, Shape::lines); }

  /// Takes the tile through one sweep. If the fluxes fail, it leaves the tile as it was, and
  /// returns false.
  template <class Fluxes, class Team>
  KOKKOS_FORCEINLINE_FUNCTION bool sweep(const Team& team, Exchange& exchange, const Cells& tile,
                                         const OwnRun& run, bool forced) const {
    // The lanes at the ends get their own values back, which spoils only ghost cells.
    const int lane = team.team_rank() % group_lanes;
    const int previous = Kokkos::max(lane - 1, 0);
    const int next = Kokkos::min(lane + 1, group_lanes - 1);
    const auto from_lane = [&](int source, Cell<Real> cell) {
      exchange.take(team, cell.values, source);
      return cell;
    };

    Cell<Real> own[cells];
    SQUALL_UNROLL
    for (int c = 0; c < cells; ++c) own[c] = tile.get(c);

    SQUALL_NO_UNROLL
    for (int s = 0; s < 3; ++s) {
      const Stage<Real> stage = pass_.stages[s];
      typename OwnRun::Window window;
      window[0] = from_lane(previous, own[cells - 2]);
      window[1] = from_lane(previous, own[cells - 1]);
      SQUALL_UNROLL
      for (int c = 0; c < cells; ++c) window[c + 2] = own[c];
      window[cells + 2] = from_lane(next, own[0]);

      Fluxes fluxes(run, window, stage);
      Cell<Real> flux = fluxes.leaving(0);
      const Cell<Real> last = from_lane(next, flux);
      SQUALL_UNROLL
      for (int c = 0; c < cells; ++c) {
        const Cell<Real> before = fluxes.entering(c, flux);
        flux = c + 1 < cells ? fluxes.leaving(c + 1) : last;
        own[c] = updated<A>(tile.get(c), before, flux, window[c + 2][rho], stage);
      }
      if (forced) add_sources(own, run, stage);
      if constexpr (Fluxes::may_fail) {
        if (exchange.any(team, fluxes.failed())) return false;
      }
    }

    SQUALL_UNROLL
    for (int c = 0; c < cells; ++c) tile.set(c, own[c]);
    return true;
  }

  /// Reads all the sources before it uses any, so that it waits for memory only once.
  KOKKOS_FORCEINLINE_FUNCTION static void add_sources(Cell<Real> (&own)[cells], const OwnRun& run,
                                                      const Stage<Real>& stage) {
    Source<Real> sources[cells];
    SQUALL_UNROLL
    for (int c = 0; c < cells; ++c) {
      sources[c] = A == Axis::x ? run.domain.source(run.domain.wrapped(run.i + c), run.k)
                                : run.domain.source(run.i, run.k + c);
    }
    SQUALL_UNROLL
    for (int c = 0; c < cells; ++c) sources[c].add_to(own[c], stage);
  }

  Pass<Real, A> pass_;
  TileCover cover_;
  int teams_in_x_;
};

/// The lines of a tile along x. Two fill one of AMD's wavefronts.
inline constexpr int tile_rows = ExecTraits<>::lanes > group_lanes ? 2 : 1;

/// These shapes were the fastest of those tried on an H100. Kokkos gives a team at most 48 KiB of
/// scratch memory there, which is what limits a tile along z.
template <int Rows = tile_rows> struct GpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = TilePass<
      Real, A, Viscous,
      std::conditional_t<A == Axis::x, TileShape<Rows, Viscous ? 5 : 7, 384>,
                         std::conditional_t<Viscous, TileShape<4, 5, 384>, TileShape<8, 5, 512>>>>;
};

/// With runs as long as those, AMD's GPUs would spill registers.
template <> struct GpuPasses<2> {
  template <class Real, Axis A, bool Viscous>
  using type =
      TilePass<Real, A, Viscous,
               std::conditional_t<A == Axis::x, TileShape<2, 4, 256>, TileShape<8, 3, 256>>>;
};

/// A small block cannot fill a GPU, so it is spread over more threads, with shorter runs.
template <int Rows = tile_rows> struct SmallGpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type =
      TilePass<Real, A, Viscous,
               std::conditional_t<A == Axis::x, TileShape<Rows, 4, 256>, TileShape<8, 2, 512>>>;
};

}  // namespace squall::weather
