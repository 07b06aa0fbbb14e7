#pragma once

#include <squall/array/array.hpp>
#include <squall/sparse/ghosts.hpp>

#include <functional>

namespace squall::sparse {

/// The values of some consecutive rows, in the order of their entries.
struct ValueBlock {
  Index rows;
  DeviceValues values;
};

/// One rank's rows of a symmetric matrix with a positive diagonal, on the device. A format is built
/// from these. The values come in blocks, so that the whole matrix need not be in memory twice.
struct LocalRows {
  Interval own;
  Array<const Index*> starts;
  /// An own column is counted from this rank's first, and the ghosts are numbered after those.
  Array<const int*> columns;
  HaloLists halo;
  /// The block that begins at this row of the rank. The next begins where it ends, and may
  /// be written over it by kernels on the default instance.
  std::function<ValueBlock(Index first_row)> values_from;
};

/// Collective. They share the values of the matrix.
LocalRows local_rows(const DeviceMatrix& matrix, const Communicator& comm);

}  // namespace squall::sparse
