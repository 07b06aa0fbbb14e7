#pragma once

#include <weather/tuned/pass.hpp>

namespace squall::weather {

/// Where one thread of a team works, and how it moves its cells to and from memory. A team's tile
/// is `Lines` lines side by side, each with `Threads` threads of `Cells` consecutive cells. Tiles
/// overlap along the line, by the ghost cells that the pass needs.
template <class Real, Axis A, int Lines, int Threads, int Cells> class TeamTile {
public:
  /// The cells that a team writes along a line.
  KOKKOS_FUNCTION static int edge(int reach) { return Threads * Cells - 2 * margin(reach); }

  /// The place of thread `thread` in tile number `tile` of the `group`-th group of lines.
  KOKKOS_FORCEINLINE_FUNCTION TeamTile(const Pass<Real, A>& pass, int group, int tile, int thread)
      : pass_(pass), first_line_(group * Lines), line_(first_line_ + thread % Lines) {
    own_.begin = pass.span.begin + tile * edge(pass.reach());
    own_.end = Kokkos::min(own_.begin + edge(pass.reach()), pass.span.end);
    first_ = own_.begin - margin(pass.reach());
    along_ = first_ + thread / Lines * Cells;
  }

  // The numbers in the whole grid of this thread's first cell.
  KOKKOS_FORCEINLINE_FUNCTION int i() const { return pass_.i0 + (A == Axis::x ? along_ : line_); }
  KOKKOS_FORCEINLINE_FUNCTION int k() const {
    return pass_.k0 + (A == Axis::x ? line_to_read() : along_);
  }

  /// Whether the whole tile is free of walls and forcing. It is the same for every thread.
  KOKKOS_FORCEINLINE_FUNCTION bool is_plain() const {
    const Range held{first_, first_ + Threads * Cells};
    const Range across{first_line_, first_line_ + Lines};
    const Range columns = A == Axis::x ? held : across;
    const Range rows = A == Axis::x ? across : held;
    return pass_.domain.template is_plain<A>({pass_.i0 + columns.begin, pass_.i0 + columns.end},
                                             {pass_.k0 + rows.begin, pass_.k0 + rows.end});
  }

  /// Cells beyond the pass's reach repeat the last one within it.
  KOKKOS_FORCEINLINE_FUNCTION void load(Cell<Real> (&cells)[Cells]) const {
    const int line = line_to_read();
    const bool inside = along_ >= 0 && along_ + Cells <= pass_.from.size;
    if (moves_packs && inside) {
      SQUALL_UNROLL
      for (int n = 0; n < variables * Cells; n += packed) {
        const Pack pack =
            reinterpret_cast<const Pack&>(pass_.from.own(n / Cells, along_ + n % Cells, line));
        SQUALL_UNROLL
        for (int p = 0; p < packed; ++p) cells[n % Cells + p][n / Cells] = pack.values[p];
      }
    } else if (inside) {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c)
        cells[c] = A == Axis::x ? pass_.from.own.load(along_ + c, line)
                                : pass_.from.own.load(line, along_ + c);
    } else {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        const int n = Kokkos::max(own_.begin - pass_.reach(),
                                  Kokkos::min(along_ + c, own_.end + pass_.reach() - 1));
        cells[c] = A == Axis::x ? pass_.from.load(n, line) : pass_.from.load(line, n);
      }
    }
  }

  /// Writes those of the cells that belong to this tile.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Cell<Real> (&cells)[Cells]) const {
    if (line_ >= pass_.lines) return;
    if (moves_packs && own_.holds(along_) && own_.holds(along_ + Cells - 1)) {
      SQUALL_UNROLL
      for (int n = 0; n < variables * Cells; n += packed) {
        Pack pack;
        SQUALL_UNROLL
        for (int p = 0; p < packed; ++p) pack.values[p] = cells[n % Cells + p][n / Cells];
        reinterpret_cast<Pack&>(pass_.to(n / Cells, along_ + n % Cells, line_)) = pack;
      }
    } else {
      SQUALL_UNROLL
      for (int c = 0; c < Cells; ++c) {
        if (own_.holds(along_ + c))
          pass_.to.store(A == Axis::x ? along_ + c : line_, A == Axis::x ? line_ : along_ + c,
                         cells[c]);
      }
    }
  }

private:
  // Along x a thread's cells are consecutive in memory, and move 16 bytes at a time.
  static constexpr int packed = 16 / sizeof(Real);
  static constexpr bool moves_packs = A == Axis::x && Cells % packed == 0;
  struct alignas(16) Pack {
    Real values[packed];
  };

  /// The ghost cells on each side of a tile, rounded up so that packs stay aligned.
  KOKKOS_FUNCTION static int margin(int reach) {
    return moves_packs ? divide_up(reach, 4) * 4 : reach;
  }

  /// Threads beyond the block's last line repeat it, since all must reach the team's barriers.
  KOKKOS_FORCEINLINE_FUNCTION int line_to_read() const {
    return Kokkos::min(line_, pass_.lines - 1);
  }

  const Pass<Real, A>& pass_;
  int first_line_;
  int line_;
  Range own_;  // the cells along the line that the team writes
  int first_;  // the first that it holds
  int along_;  // the first that this thread holds
};

}  // namespace squall::weather
