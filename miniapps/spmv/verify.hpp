#pragma once

#include <spmv/matrix.hpp>

#include <squall/app/report/result.hpp>

namespace squall::spmv {

/// Collective. Compares each row of y with a product in extended precision, which takes x from its
/// formula and so depends on no kernel, format or message. The check's value is the largest error
/// as a share of the row's rounding bound.
Check verify_rows(const Matrix& matrix, const std::vector<double>& y, const Communicator& comm);

/// What each row of a system is divided by.
enum class RowScale : std::uint8_t { one, diagonal };

/// Collective. Computes |b - A x| / |b| in extended precision, with messages of its own. The
/// check's value is how far that is from the `claimed` residual, and its limit what rounding can
/// explain.
Check verify_residual(const Matrix& matrix, const std::vector<double>& b,
                      const std::vector<double>& x, double claimed, const Communicator& comm,
                      RowScale scale = RowScale::one);

}  // namespace squall::spmv
