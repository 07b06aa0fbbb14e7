#pragma once

#include <squall/sparse/device_matrix.hpp>

namespace squall::sparse {

/// Throws for any other matrix.
void require_real_and_square(const MatrixShape& shape);

/// Collective. This rank's part of the diagonal. It throws on every rank, and says why, unless the
/// matrix is real, square, finite and symmetric, with a positive diagonal. An entry may differ from
/// its mirror image by 10^-13 of the geometric mean of their two diagonal entries, as rounding can
/// make it.
std::vector<double> positive_diagonal(const Matrix& matrix, const Communicator& comm);
/// The same on the device.
DeviceValues positive_diagonal(const DeviceMatrix& matrix, const Communicator& comm);

}  // namespace squall::sparse
