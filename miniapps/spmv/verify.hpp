#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/report/result.hpp>

namespace squall::spmv {

/// Collective. Compares each row of y with a product in extended precision, which takes x from its
/// formula and so depends on no format or message, and on no kernel that is timed. The check's
/// value is the largest error as a share of the row's rounding bound.
Check verify_rows(const DeviceMatrix& matrix, const DeviceValues& y, const Communicator& comm);

/// What each row of a system is divided by.
enum class RowScale : std::uint8_t { one, diagonal };

/// Collective. Computes |b - A x| / |b| in extended precision, with messages of its own. The
/// check's value is how far that is from the `claimed` residual, and its limit what rounding can
/// explain.
Check verify_residual(const DeviceMatrix& matrix, const DeviceValues& b, const DeviceValues& x,
                      double claimed, const Communicator& comm, RowScale scale = RowScale::one);

/// Collective. The largest distance of an entry of x from that of the usual vector.
double distance_from_usual_x(const DeviceMatrix& matrix, const DeviceValues& x,
                             const Communicator& comm);

/// Collective. A NaN makes it infinite.
double largest_magnitude(const DeviceValues& vector, const Communicator& comm);

}  // namespace squall::spmv
