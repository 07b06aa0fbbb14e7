#pragma once

#include <weather/physics/cell.hpp>

namespace squall::weather {

/// A team's scratch memory. Each thread has four slots, each of which holds a cell or a flux.
template <class Real, int TeamSize> using ExchangeSlots = Real[4][variables][TeamSize];

/// How the threads of a line pass cells to their neighbours: through the team's scratch memory,
/// with a barrier between writing and reading. Every thread of the team must make each call.
/// The threads at the ends of a line get their own values back, which spoils only ghost cells.
template <class Real, int Lines, int Threads, class Team> class TeamExchange {
  static constexpr int team_size = Lines * Threads;
  enum Slot : std::uint8_t { first_cell, last_but_one, last_cell, first_flux };
  using Scratch = ExchangeSlots<Real, team_size>;

public:
  KOKKOS_FORCEINLINE_FUNCTION explicit TeamExchange(const Team& team)
      : team_(team),
        scratch_(*static_cast<Scratch*>(team_scratch(team, sizeof(Scratch)))),
        self_(team.team_rank()),
        previous_(self_ >= Lines ? self_ - Lines : self_),
        next_(self_ + Lines < team_size ? self_ + Lines : self_) {}

  /// Fills `window` with the two cells before this thread's, its own, and the one after them.
  template <int Cells>
  KOKKOS_FORCEINLINE_FUNCTION void gather_window(const Cell<Real> (&own)[Cells],
                                                 Cell<Real> (&window)[Cells + 3]) const {
    put(first_cell, own[0]);
    put(last_but_one, own[Cells - 2]);
    put(last_cell, own[Cells - 1]);
    team_.team_barrier();
    window[0] = get(last_but_one, previous_);
    window[1] = get(last_cell, previous_);
    SQUALL_UNROLL
    for (int c = 0; c < Cells; ++c) window[c + 2] = own[c];
    window[Cells + 2] = get(first_cell, next_);
  }

  /// Hands the flux before this thread's first cell to the previous thread.
  KOKKOS_FORCEINLINE_FUNCTION void send_flux(const Cell<Real>& flux) const {
    put(first_flux, flux);
  }

  /// The flux after this thread's last cell, which the next thread has sent.
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> receive_flux() const {
    team_.team_barrier();
    return get(first_flux, next_);
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void put(Slot slot, const Cell<Real>& cell) const {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) scratch_[slot][v][self_] = cell[v];
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> get(Slot slot, int thread) const {
    return {{scratch_[slot][0][thread], scratch_[slot][1][thread], scratch_[slot][2][thread],
             scratch_[slot][3][thread]}};
  }

  const Team& team_;
  Scratch& scratch_;
  int self_;
  int previous_;
  int next_;
};

}  // namespace squall::weather
