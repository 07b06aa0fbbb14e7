#pragma once

// The two levels that a plain reduction hides: each team sums a tile, and the league sums the
// teams.

#include <squaresum/kernels/reference.hpp>

namespace squall::squaresum {

template <class Squares> struct AddTile {
  using Sum = typename Squares::Sum;
  Squares square;
  Index tile;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& team,
                                  Sum& partial) const {
    const Index first = team.league_rank() * tile;
    Sum sum{};
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, first, Kokkos::min(first + tile, square.count())),
        AddSquare<Squares>{square}, sum);
    if (team.team_rank() == 0) partial += sum;
  }
};

struct TeamSum {
  template <class Squares>
  static auto sum(const DefaultExec& exec, const Squares& squares,
                  int team_size = ExecTraits<>::team_size(1)) {
    const Index tile = std::max<Index>(8192, squares.count() >> 20);
    const auto teams = static_cast<int>((squares.count() + tile - 1) / tile);
    typename Squares::Sum sum{};
    Kokkos::parallel_reduce("squall::squaresum::team", Kokkos::TeamPolicy<>(exec, teams, team_size),
                            AddTile<Squares>{squares, tile}, sum);
    return sum;
  }
};

}  // namespace squall::squaresum
