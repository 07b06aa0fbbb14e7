#pragma once

// Both passes for GPUs. Each thread keeps a few neighbouring cells in registers through all the
// stages, and trades only three edge cells and one flux a stage through the team's scratch memory.

#include <weather/kernels/pass.hpp>

namespace squall::weather {

/// A team works on `Lines` lines side by side, each with `Threads` threads of `Cells` cells.
/// `Resident` teams must fit on one multiprocessor, which caps the registers of a thread.
template <class Real, Axis A, bool Viscous, int Lines, int Threads, int Cells, int Resident>
class TeamPass {
  static constexpr int team_size = Lines * Threads;
  using Policy = Kokkos::TeamPolicy<DefaultExec, Kokkos::LaunchBounds<team_size, Resident>>;
  using Team = typename Policy::member_type;

  /// What a thread shows its neighbours.
  enum Slot : std::uint8_t { first_cell, last_but_one, last_cell, first_flux, slots };
  using Scratch = Real[slots][variables][team_size];

public:
  /// The cells that a team writes along a line. The ghost cells are rounded up to 16 bytes.
  KOKKOS_FUNCTION static int edge(int reach) { return Threads * Cells - 2 * margin(reach); }

  static void launch(const Pass<Real, A>& pass) {
    static const std::string label =
        A == Axis::x ? "squall::weather::sweep_x" : "squall::weather::sweep_z";
    const int tiles = divide_up(pass.span.end - pass.span.begin, edge(pass.reach()));
    const int groups = divide_up(pass.lines, Lines);
    Policy policy(tiles * groups, team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Scratch)));
    Kokkos::parallel_for(label,
                         Kokkos::Experimental::require(
                             policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                         TeamPass(pass, A == Axis::x ? tiles : groups));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    // Consecutive teams, and consecutive threads, work on consecutive memory.
    const int near = team.league_rank() % teams_across_;
    const int far = team.league_rank() / teams_across_;
    const int first_line = (A == Axis::x ? far : near) * Lines;
    const int begin = pass_.span.begin + (A == Axis::x ? near : far) * edge(pass_.reach());
    const Range own{begin, Kokkos::min(begin + edge(pass_.reach()), pass_.span.end)};
    const int first = begin - margin(pass_.reach());
    const int line = first_line + team.team_rank() % Lines;
    const int along = first + team.team_rank() / Lines * Cells;

    Cell<Real> cells[Cells];
    load(cells, along, Kokkos::min(line, pass_.lines - 1), own);
    const Range held{first, first + Threads * Cells};
    const Range across{first_line, first_line + Lines};
    const Range columns = A == Axis::x ? held : across;
    const Range rows = A == Axis::x ? across : held;
    const int i = pass_.i0 + (A == Axis::x ? along : line);
    const int k = pass_.k0 + (A == Axis::x ? Kokkos::min(line, pass_.lines - 1) : along);
    if (pass_.domain.template is_plain<A>({pass_.i0 + columns.begin, pass_.i0 + columns.end},
                                          {pass_.k0 + rows.begin, pass_.k0 + rows.end})) {
      run_stages<true>(team, cells, i, k);
    } else {
      run_stages<false>(team, cells, i, k);
    }
    if (line < pass_.lines) store(cells, along, line, own);
  }

private:
  static constexpr int packed = 16 / sizeof(Real);
  static constexpr bool moves_packs = A == Axis::x && Cells % packed == 0;
  struct alignas(16) Pack {
    Real values[packed];
  };

  TeamPass(const Pass<Real, A>& pass, int teams_across)
      : pass_(pass), teams_across_(teams_across) {}

  KOKKOS_FUNCTION static int margin(int reach) {
    return moves_packs ? divide_up(reach, 4) * 4 : reach;
  }

  /// Cells beyond the reach of `own` repeat the last one within it.
  KOKKOS_FORCEINLINE_FUNCTION void load(Cell<Real> (&cells)[Cells], int along, int line,
                                        Range own) const {
    const bool inside = along >= 0 && along + Cells <= pass_.from.size;
    if (moves_packs && inside) {
      SQUALL_UNROLL
      for (int n = 0; n < variables * Cells; n += packed) {
        const Pack pack =
            reinterpret_cast<const Pack&>(pass_.from.own(n / Cells, along + n % Cells, line));
        SQUALL_UNROLL
        for (int p = 0; p < packed; ++p) cells[n % Cells + p][n / Cells] = pack.values[p];
      }
    } else if (inside) {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c)
        cells[c] = A == Axis::x ? pass_.from.own.load(along + c, line)
                                : pass_.from.own.load(line, along + c);
    } else {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        const int n = Kokkos::max(own.begin - pass_.reach(),
                                  Kokkos::min(along + c, own.end + pass_.reach() - 1));
        cells[c] = A == Axis::x ? pass_.from.load(n, line) : pass_.from.load(line, n);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Cell<Real> (&cells)[Cells], int along, int line,
                                         Range own) const {
    if (moves_packs && own.holds(along) && own.holds(along + Cells - 1)) {
      SQUALL_UNROLL
      for (int n = 0; n < variables * Cells; n += packed) {
        Pack pack;
        SQUALL_UNROLL
        for (int p = 0; p < packed; ++p) pack.values[p] = cells[n % Cells + p][n / Cells];
        reinterpret_cast<Pack&>(pass_.to(n / Cells, along + n % Cells, line)) = pack;
      }
    } else {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        if (own.holds(along + c))
          pass_.to.store(A == Axis::x ? along + c : line, A == Axis::x ? line : along + c,
                         cells[c]);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void show(Scratch& scratch, Slot slot, int thread,
                                               const Cell<Real>& cell) {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) scratch[slot][v][thread] = cell[v];
  }

  KOKKOS_FORCEINLINE_FUNCTION static Cell<Real> see(const Scratch& scratch, Slot slot, int thread) {
    return {{scratch[slot][0][thread], scratch[slot][1][thread], scratch[slot][2][thread],
             scratch[slot][3][thread]}};
  }

  /// The flux through the face before global cell (i, k), as the cell before that face feels it.
  template <bool Plain>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> flux(const Stencil<Real>& q, int i, int k,
                                              const Stage<Real>& stage) const {
    const Domain<Real>& domain = pass_.domain;
    if constexpr (Plain) {
      return face_flux<A, Viscous>(q, domain.template face<A>(k), stage, PortablePressure{});
    } else if constexpr (A == Axis::x) {
      return domain.template flux<A, Viscous>(q, domain.wrapped(i - 1) + 1, k, stage,
                                              PortablePressure{});
    } else {
      const Face<Real> face = domain.template face<A>(Kokkos::max(0, Kokkos::min(k, domain.nz)));
      return face_flux<A, Viscous>(q, face, stage, PortablePressure{}, domain.is_wall(k));
    }
  }

  /// Takes this thread's cells, the first of which is global cell (i, k), through every stage.
  template <bool Plain>
  KOKKOS_FORCEINLINE_FUNCTION void run_stages(const Team& team, Cell<Real> (&own)[Cells], int i,
                                              int k) const {
    constexpr int di = A == Axis::x ? 1 : 0;
    constexpr int dk = 1 - di;
    const Domain<Real>& domain = pass_.domain;
    Scratch& scratch = *static_cast<Scratch*>(team_scratch(team, sizeof(Scratch)));
    // The threads at the ends see themselves as a neighbour, and spoil only ghost cells.
    const int self = team.team_rank();
    const int previous = self >= Lines ? self - Lines : self;
    const int next = self + Lines < team_size ? self + Lines : self;

    Cell<Real> start[Cells];
    SQUALL_UNROLL
    for (int c = 0; c < Cells; ++c) start[c] = own[c];

    for (int s = 0; s < pass_.stage_count; ++s) {
      const Stage<Real>& stage = pass_.stages[s < 3 ? s : s - 3];
      show(scratch, first_cell, self, own[0]);
      show(scratch, last_but_one, self, own[Cells - 2]);
      show(scratch, last_cell, self, own[Cells - 1]);
      team.team_barrier();

      Cell<Real> window[Cells + 3]{see(scratch, last_but_one, previous),
                                   see(scratch, last_cell, previous)};
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) window[c + 2] = own[c];
      window[Cells + 2] = see(scratch, first_cell, next);
      if constexpr (!Plain && A == Axis::z) domain.set_wall_ghosts(window, k - stage_reach);
      Cell<Real> before{};
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        const Stencil<Real> q{window[c], window[c + 1], window[c + 2], window[c + 3]};
        const Cell<Real> after = flux<Plain>(q, i + c * di, k + c * dk, stage);
        if (c == 0) {
          show(scratch, first_flux, self, after);
        } else {
          own[c - 1] = advanced<A>(start[c - 1], before, after, q.b[rho], stage);
        }
        before = after;
        if (!Plain && A == Axis::x && domain.wrapped(i + c) == 0 && domain.inflow_rows.holds(k)) {
          before = domain.template flux<A, Viscous>(q, 0, k, stage, PortablePressure{});
        }
      }
      team.team_barrier();
      own[Cells - 1] = advanced<A>(start[Cells - 1], before, see(scratch, first_flux, next),
                                   window[Cells + 1][rho], stage);

      if (!Plain && domain.updraft_rows.meets({k, k + 1 + dk * Cells})) {
        SQUALL_UNROLL
        for (int c = 0; c < Cells; ++c)
          domain.add_updraft(own[c][rho_w], domain.wrapped(i + c * di), k + c * dk, stage);
      }
      if (s == 2) {
        SQUALL_UNROLL
        for (int c = 0; c < Cells; ++c) start[c] = own[c];
      }
    }
  }

  Pass<Real, A> pass_;
  int teams_across_;
};

}  // namespace squall::weather
