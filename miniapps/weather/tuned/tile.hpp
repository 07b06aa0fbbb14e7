#pragma once

#include <weather/tuned/tile_shape.hpp>

namespace squall::weather {

/// A team's cells in its scratch memory, as one of its threads sees them. Neighbouring threads move
/// neighbouring values to and from device memory, but compute on runs, so the tile is where the two
/// orders meet. It also keeps the state from which a sweep starts.
template <class Real, Axis A, class Shape> class Tile {
  // Along z, neighbouring threads move different lines, which must then be in different banks.
  static constexpr int skew = A == Axis::x ? 0 : 128 / sizeof(Real) / Shape::lines;
  static constexpr int line_pitch = variables * Shape::pitch + skew;

public:
  static constexpr std::size_t scratch_bytes = sizeof(Real) * Shape::lines * line_pitch;

  /// The tile that begins with line `first_line` of the block, and is the n-th of its `cover`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Tile(const Team& team, const Pass<Real, A>& pass, int first_line,
                                   const TileCover& cover, int n)
      : pass_(pass),
        values_(static_cast<Real*>(team_scratch(team, scratch_bytes))),
        thread_(team.team_rank()),
        first_line_(first_line),
        held_(cover.held(n)),
        own_(cover.own(n)) {}

  // What the tile holds, and the first cell of this thread's run, as numbered in the whole grid.
  KOKKOS_FORCEINLINE_FUNCTION Range columns() const {
    return (A == Axis::x ? held_ : lines()).shifted(pass_.i0);
  }
  KOKKOS_FORCEINLINE_FUNCTION Range rows() const {
    return (A == Axis::x ? lines() : held_).shifted(pass_.k0);
  }
  KOKKOS_FORCEINLINE_FUNCTION int i() const {
    return pass_.i0 + (A == Axis::x ? along() : in_block(group()));
  }
  KOKKOS_FORCEINLINE_FUNCTION int k() const {
    return pass_.k0 + (A == Axis::x ? in_block(group()) : along());
  }

  /// Cell c of this thread's run.
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> get(int c) const { return read(run() + c); }
  KOKKOS_FORCEINLINE_FUNCTION void set(int c, const Cell<Real>& cell) const {
    write(run() + c, cell);
  }

  /// Does this thread's share of filling the tile, and calls `meanwhile` while the values are on
  /// their way. Cells beyond the pass's reach repeat the last one within it.
  template <class Meanwhile>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Meanwhile& meanwhile) const {
    const int line = in_block(moved_line());
    const int last = own_.end + pass_.reach() - 1;
    Cell<Real> cells[Shape::cells];
    if (held_.begin >= 0 && held_.end <= Kokkos::min(pass_.from.size, last + 1)) {
      SQUALL_UNROLL
      for (int m = 0; m < Shape::cells; ++m) {
        const int n = held_.begin + moved_cell(m);
        cells[m] = A == Axis::x ? pass_.from.own.load(n, line) : pass_.from.own.load(line, n);
      }
    } else {
      SQUALL_UNROLL
      for (int m = 0; m < Shape::cells; ++m) {
        const int n = Kokkos::min(held_.begin + moved_cell(m), last);
        cells[m] = A == Axis::x ? pass_.from.load(n, line) : pass_.from.load(line, n);
      }
    }
    meanwhile();
    SQUALL_UNROLL
    for (int m = 0; m < Shape::cells; ++m) write(moved_place(m), cells[m]);
  }

  /// Does this thread's share of writing the cells that belong to this tile.
  KOKKOS_FORCEINLINE_FUNCTION void store() const {
    const int line = first_line_ + moved_line();
    if (line >= pass_.lines) return;
    SQUALL_UNROLL
    for (int m = 0; m < Shape::cells; ++m) {
      const int n = held_.begin + moved_cell(m);
      const Cell<Real> cell = read(moved_place(m));
      if (own_.holds(n)) pass_.to.store(A == Axis::x ? n : line, A == Axis::x ? line : n, cell);
    }
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION int lane() const { return thread_ % group_lanes; }
  KOKKOS_FORCEINLINE_FUNCTION int group() const {
    return Shape::lines == 1 ? 0 : thread_ / group_lanes;
  }
  KOKKOS_FORCEINLINE_FUNCTION int along() const { return held_.begin + lane() * Shape::cells; }
  KOKKOS_FORCEINLINE_FUNCTION Range lines() const {
    return {first_line_, first_line_ + Shape::lines};
  }

  /// Lines beyond the block's last repeat it, since all threads must reach the team's barriers.
  KOKKOS_FORCEINLINE_FUNCTION int in_block(int line) const {
    return Kokkos::min(first_line_ + line, pass_.lines - 1);
  }

  // The cells that this thread moves. Consecutive threads have consecutive columns.
  KOKKOS_FORCEINLINE_FUNCTION int moved_line() const {
    return A == Axis::x ? group() : thread_ % Shape::lines;
  }
  KOKKOS_FORCEINLINE_FUNCTION int moved_cell(int m) const {
    return m * group_lanes + (A == Axis::x ? lane() : thread_ / Shape::lines);
  }
  KOKKOS_FORCEINLINE_FUNCTION int moved_place(int m) const {
    return moved_line() * line_pitch + Shape::place(moved_cell(m));
  }

  KOKKOS_FORCEINLINE_FUNCTION int run() const {
    return group() * line_pitch + lane() * Shape::run_pitch;
  }
  KOKKOS_FORCEINLINE_FUNCTION Cell<Real> read(int place) const {
    Cell<Real> cell;
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) cell[v] = values_[place + v * Shape::pitch];
    return cell;
  }
  KOKKOS_FORCEINLINE_FUNCTION void write(int place, const Cell<Real>& cell) const {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) values_[place + v * Shape::pitch] = cell[v];
  }

  const Pass<Real, A>& pass_;
  volatile Real* values_;  // A compiler would otherwise keep a second copy of the run in registers.
  unsigned thread_;
  int first_line_;
  Range held_;
  Range own_;
};

}  // namespace squall::weather
