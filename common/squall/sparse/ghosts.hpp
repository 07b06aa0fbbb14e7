#pragma once

#include <squall/sparse/matrix.hpp>

namespace squall::sparse {

struct Neighbour {
  int rank;
  Interval part;
};

/// How one rank's x is laid out. Its own entries come first. After them come the ghosts, which are
/// the entries of other ranks that its rows need, in rising order.
struct Ghosts {
  Interval own;
  std::int64_t count = 0;
  std::vector<int> columns;             ///< of the matrix's entries, as places in this x
  std::vector<Neighbour> sources;       ///< who sends which part of the ghosts
  std::vector<int> sent;                ///< the own entries that other ranks need
  std::vector<Neighbour> destinations;  ///< who gets which part of `sent`
  std::vector<int> interior_rows;       ///< those that need no ghost
  std::vector<int> boundary_rows;
};

/// Collective. x is split like the rows of a square matrix, and evenly otherwise.
Ghosts find_ghosts(const Matrix& matrix, const Communicator& comm);

}  // namespace squall::sparse
