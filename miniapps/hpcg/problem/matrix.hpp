#pragma once

// The matrix has 26 on its diagonal, and -1 for each of a point's neighbours, of which there are up
// to 26. Each level has that matrix on half the extents of the level before.

#include <hpcg/problem/geometry.hpp>

#include <squall/sparse/multigrid.hpp>

namespace squall::hpcg {

inline constexpr double diagonal_value = 26;

/// Collective. This rank's rows on every level, as plain compressed rows with their halo lists.
/// A lone rank that loops back is given 26 neighbours, all of which are itself. Its entries in
/// their columns are stored zeros, so it does all the work of a rank amid others, and gets the same
/// bits.
std::vector<sparse::Level> generate_levels(const Geometry& geometry, const Communicator& comm);

/// Puts the values of some rows of a level into an array, which it enlarges if it must.
/// `loops_back` is whether the level was made for such a rank.
void fill_values(const sparse::LocalRows& matrix, Interval rows, bool loops_back,
                 Array<double*>& values);

/// Whether a run on these ranks has those stored zeros.
inline bool has_stored_zeros(const Communicator& comm) {
  return comm.loops_back() && comm.size() == 1;
}

/// The entry of b for a point, such that the solution is all ones.
KOKKOS_INLINE_FUNCTION double right_side(const Geometry& geometry, Index row) {
  const Point point = geometry.point_of(row);
  const Point whole = geometry.whole();
  int entries = 1;
  for (int d = 0; d < 3; ++d)
    entries *= 1 + (point[d] > 0 ? 1 : 0) + (point[d] + 1 < whole[d] ? 1 : 0);
  return diagonal_value - (entries - 1);
}

}  // namespace squall::hpcg
