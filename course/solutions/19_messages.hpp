#pragma once

#include <mpi.h>

namespace squall::lesson {

/// The ranks form a ring. Each has `count` cells in `line`, of which the first and the last `width`
/// are ghosts. Fill those with the nearest cells of the neighbours.
inline void fill_ghosts(double* line, int count, int width, MPI_Comm ring) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(ring, &rank);
  MPI_Comm_size(ring, &ranks);
  double* const left_edge = line + width;
  double* const right_ghosts = line + count - width;
  double* const right_edge = right_ghosts - width;
  const int left = (rank + ranks - 1) % ranks;
  const int right = (rank + 1) % ranks;
  constexpr int leftwards = 0;
  constexpr int rightwards = 1;
  MPI_Request requests[4];
  MPI_Irecv(line, width, MPI_DOUBLE, left, rightwards, ring, &requests[0]);
  MPI_Irecv(right_ghosts, width, MPI_DOUBLE, right, leftwards, ring, &requests[1]);
  MPI_Isend(left_edge, width, MPI_DOUBLE, left, leftwards, ring, &requests[2]);
  MPI_Isend(right_edge, width, MPI_DOUBLE, right, rightwards, ring, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

}  // namespace squall::lesson
