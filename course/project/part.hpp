#pragma once

#include <mpi.h>

namespace squall::project {

/// One rank's part of the domain, which is cut into strips of whole columns.
struct Part {
  int nx;         ///< columns in this part; at least 2
  int nz;         ///< rows
  double dx, dz;  ///< the size of a cell, in m
  int left;       ///< the rank of the next part to the left. The domain is periodic in x, so
  int right;      ///< a single rank is its own neighbour on both sides.
  MPI_Comm comm;
};

}  // namespace squall::project
