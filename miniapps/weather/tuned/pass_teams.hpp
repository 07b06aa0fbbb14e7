#pragma once

// Both passes for GPUs. Each thread keeps a few neighbouring cells in registers through all the
// stages, and trades only three edge cells and one flux a stage through the team's scratch memory.

#include <weather/tuned/team_exchange.hpp>
#include <weather/tuned/team_tile.hpp>

namespace squall::weather {

/// A team works on `Lines` lines side by side, each with `Threads` threads of `Cells` cells.
template <class Real, Axis A, bool Viscous, int Lines, int Threads, int Cells> class TeamPass {
  using Tile = TeamTile<Real, A, Lines, Threads, Cells>;

public:
  static constexpr int team_size = Lines * Threads;
  static constexpr std::size_t scratch_bytes = sizeof(ExchangeSlots<Real, team_size>);

  static int edge(int reach) { return Tile::edge(reach); }

  static void launch(const DefaultExec& exec, const Pass<Real, A>& pass) {
    static const std::string label =
        A == Axis::x ? "squall::weather::sweep_x" : "squall::weather::sweep_z";
    // With 512 resident threads, each has enough registers for its cells.
    using Bounds = ExecTraits<>::LaunchBounds<team_size, 512>;
    const TeamPass kernel(pass);
    Kokkos::TeamPolicy<DefaultExec, Bounds> policy(exec, kernel.teams(), team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
    Kokkos::parallel_for(label,
                         Kokkos::Experimental::require(
                             policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                         kernel);
  }

  explicit TeamPass(const Pass<Real, A>& pass)
      : pass_(pass), teams_in_x_(A == Axis::x ? tiles() : groups()) {}

  int teams() const { return tiles() * groups(); }

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    using Exchange = TeamExchange<Real, Lines, Threads, Team>;
    // Consecutive teams, and consecutive threads, work on consecutive memory.
    const int in_x = team.league_rank() % teams_in_x_;
    const int in_z = team.league_rank() / teams_in_x_;
    const Tile tile(pass_, A == Axis::x ? in_z : in_x, A == Axis::x ? in_x : in_z,
                    team.team_rank());
    Cell<Real> cells[Cells];
    tile.load(cells);
    if (tile.is_plain()) {
      run_stages<true>(Exchange(team), cells, tile.i(), tile.k());
    } else {
      run_stages<false>(Exchange(team), cells, tile.i(), tile.k());
    }
    tile.store(cells);
  }

private:
  int tiles() const { return divide_up(pass_.span.end - pass_.span.begin, edge(pass_.reach())); }
  int groups() const { return divide_up(pass_.lines, Lines); }

  /// The flux through the face before cell (i, k), as the cell before that face feels it.
  template <bool Plain>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> flux(const Stencil<Real>& q, int i, int k,
                                              const Stage<Real>& stage) const {
    const Domain<Real>& domain = pass_.domain;
    if constexpr (Plain) {
      return face_flux<A, Viscous>(q, domain.template face<A>(k), stage, PortablePressure{});
    } else if constexpr (A == Axis::x) {
      return domain.template flux<A, Viscous>(q, domain.wrapped(i - 1) + 1, k, stage);
    } else {
      const Face<Real> face = domain.template face<A>(Kokkos::max(0, Kokkos::min(k, domain.nz)));
      return face_flux<A, Viscous>(q, face, stage, PortablePressure{}, domain.walls.is_wall(k));
    }
  }

  /// Takes this thread's cells, the first of which is cell (i, k), through every stage.
  template <bool Plain, class Exchange>
  KOKKOS_FORCEINLINE_FUNCTION void run_stages(const Exchange& exchange, Cell<Real> (&own)[Cells],
                                              int i, int k) const {
    constexpr int di = A == Axis::x ? 1 : 0;
    constexpr int dk = 1 - di;
    const Domain<Real>& domain = pass_.domain;
    Cell<Real> start[Cells];
    SQUALL_UNROLL
    for (int c = 0; c < Cells; ++c) start[c] = own[c];

    for (int s = 0; s < pass_.stage_count; ++s) {
      const Stage<Real>& stage = pass_.stages[s < 3 ? s : s - 3];
      Cell<Real> window[Cells + 3];
      exchange.gather_window(own, window);
      if constexpr (!Plain && A == Axis::z)
        domain.walls.template set_ghosts<stage_reach>(window, k - stage_reach);

      Cell<Real> before{};
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        const Stencil<Real> q{{window[c], window[c + 1], window[c + 2], window[c + 3]}};
        const Cell<Real> after = flux<Plain>(q, i + c * di, k + c * dk, stage);
        if (c == 0) {
          exchange.send_flux(after);
        } else {
          own[c - 1] = updated<A>(start[c - 1], before, after, q.before(1)[rho], stage);
        }
        before = after;
        if (!Plain && A == Axis::x && domain.wrapped(i + c) == 0 && domain.is_open(k))
          before = domain.template flux<A, Viscous>(q, 0, k, stage);
      }
      own[Cells - 1] = updated<A>(start[Cells - 1], before, exchange.receive_flux(),
                                  window[Cells + 1][rho], stage);

      if (!Plain && domain.has_sources({k, k + 1 + dk * Cells})) {
        SQUALL_UNROLL
        for (int c = 0; c < Cells; ++c)
          domain.add_sources(own[c], domain.wrapped(i + c * di), k + c * dk, stage);
      }
      if (s == 2) {  // A second sweep starts from the result of the first.
        SQUALL_UNROLL
        for (int c = 0; c < Cells; ++c) start[c] = own[c];
      }
    }
  }

  Pass<Real, A> pass_;
  int teams_in_x_;
};

/// These shapes were the fastest of those tried on an H100. Each team is a whole number of AMD's
/// wavefronts of 64 lanes too.
struct GpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, TeamPass<Real, A, Viscous, 1, 64, 4>,
                                  TeamPass<Real, A, Viscous, 8, 32, 4>>;
};

/// A small block cannot fill a GPU, so it is spread thinner, with two cells a thread.
struct SmallGpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, TeamPass<Real, A, Viscous, 1, 128, 2>,
                                  TeamPass<Real, A, Viscous, 4, 64, 2>>;
};

}  // namespace squall::weather
