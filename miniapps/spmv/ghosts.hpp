#pragma once

#include <spmv/matrix.hpp>

namespace squall::spmv {

struct Neighbour {
  int rank;
  Interval part;
};

/// How one rank's x is laid out: its own entries, then the ghosts that its rows need, in rising
/// order.
struct Ghosts {
  Interval own;
  std::int64_t count = 0;
  std::vector<int> columns;        ///< of the matrix's entries, in this numbering
  std::vector<Neighbour> sources;  ///< whose parts are of the ghosts
  std::vector<Neighbour> takers;   ///< whose parts are of `wanted`
  std::vector<int> wanted;         ///< the own entries that others need
  std::vector<int> interior_rows;  ///< those that need no ghost
  std::vector<int> boundary_rows;
};

/// Collective. x is split like the rows of a square matrix, and evenly otherwise.
Ghosts find_ghosts(const Matrix& matrix, const Communicator& comm);

}  // namespace squall::spmv
