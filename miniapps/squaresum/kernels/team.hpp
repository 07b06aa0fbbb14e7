#pragma once

// The two levels that a plain reduction hides: each team sums a tile, and then the tiles are
// summed. One parallel_reduce over the teams could do both, but Intel's OpenCL for CPUs miscompiles
// it.

#include <squaresum/kernels/reference.hpp>

namespace squall::squaresum {

template <class Squares> struct SumTile {
  using Sum = typename Squares::Sum;
  Squares square;
  Index tile;
  Array<Sum*> sums;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team) const {
    const Index first = team.league_rank() * tile;
    Sum sum{};
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, first, Kokkos::min(first + tile, square.count())),
        AddSquare<Squares>{square}, sum);
    if (team.team_rank() == 0) sums(team.league_rank()) = sum;
  }
};

template <class Sum> struct AddTile {
  Array<Sum*> sums;
  KOKKOS_FUNCTION void operator()(int tile, Sum& partial) const { partial += sums(tile); }
};

struct TeamSum {
  template <class Squares>
  static auto sum(const DefaultExec& exec, const Squares& squares,
                  int team_size = ExecTraits<>::team_size(1)) {
    using Sum = typename Squares::Sum;
    const Index tile = std::max<Index>(8192, squares.count() >> 16);
    const auto teams = static_cast<int>((squares.count() + tile - 1) / tile);
    const Array<Sum*> sums(uninitialized("squall::squaresum::tiles"), teams);
    Kokkos::parallel_for("squall::squaresum::team", Kokkos::TeamPolicy<>(exec, teams, team_size),
                         SumTile<Squares>{squares, tile, sums});
    Sum sum{};
    Kokkos::parallel_reduce("squall::squaresum::tiles", Kokkos::RangePolicy<>(exec, 0, teams),
                            AddTile<Sum>{sums}, sum);
    return sum;
  }
};

}  // namespace squall::squaresum
