#pragma once

#include <squall/sparse/device_matrix.hpp>

namespace squall::spmv {

using sparse::assemble;
using sparse::DeviceMatrix;
using sparse::Entry;
using sparse::Matrix;
using sparse::MatrixShape;

/// The vector that the mini-app multiplies by.
SQUALL_ANYWHERE constexpr double x_at(std::int64_t column) {
  return 1 + static_cast<double>(column % 7) / 8;
}

/// The most that all ranks together hold on their hosts while they assemble such a matrix.
inline double host_bytes(const MatrixShape& shape, double entries) {
  return 40 * entries + 64 * static_cast<double>(shape.rows) +
         8 * static_cast<double>(shape.columns);
}

/// Collective. Throws unless this rank has the memory for its share of such a matrix. One that is
/// not assembled from entries on the host is made on the device.
void require_room(const Communicator& comm, const std::string& what, const MatrixShape& shape,
                  double entries, bool is_assembled = true);

/// Throws unless each rank's indices fit 32 bits.
void require_enough_ranks(const std::string& what, const MatrixShape& shape, int ranks);

}  // namespace squall::spmv
