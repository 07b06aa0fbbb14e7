#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

using Rows = Kokkos::View<double**, Kokkos::LayoutRight>;
using Policy = Kokkos::TeamPolicy<>;
using Scratch = Kokkos::View<double*, Kokkos::DefaultExecutionSpace::scratch_memory_space>;

/// Reorder every row in place, so that element i gets the value that element from(i) had. Use one
/// kernel with a team for each row, and no temporary but the team's scratch memory.
inline void reorder_rows(const Rows& a, const Kokkos::View<const int*>& from, int team_size) {
  const int columns = a.extent_int(1);
  Policy policy(a.extent_int(0), team_size);
  Kokkos::parallel_for(
      "lesson::reorder", policy, KOKKOS_LAMBDA(const Policy::member_type& team) {
        const int row = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns),
                             [&](int i) { a(row, i) = a(row, from(i)); });
      });
}

}  // namespace squall::lesson
