#include <spmv/verify.hpp>

#include <squall/sparse/definite.hpp>
#include <squall/sparse/ghosts.hpp>

#include <cmath>
#include <limits>

namespace squall::spmv {
namespace {

using Limits = std::numeric_limits<double>;

double share_of_bound(const Matrix& matrix, std::int64_t row, double found) {
  long double sum = 0;
  long double magnitude = 0;  // of the finite terms
  for (auto n = matrix.starts[row]; n < matrix.starts[row + 1]; ++n) {
    const long double term = static_cast<long double>(matrix.values[n]) * x_at(matrix.columns[n]);
    sum += term;
    if (std::isfinite(matrix.values[n])) magnitude += std::abs(term);
  }
  // Where a partial sum can overflow, the order of the terms decides what comes of it.
  if (magnitude > Limits::max() && !std::isfinite(found)) return 0;
  if (!std::isfinite(sum) || !std::isfinite(found)) {
    return found == sum || (std::isnan(found) && std::isnan(sum)) ? 0 : Limits::infinity();
  }
  const auto terms = static_cast<long double>(matrix.starts[row + 1] - matrix.starts[row] + 1);
  return static_cast<double>(std::abs(found - sum) /
                             (terms * (magnitude * Limits::epsilon() + Limits::denorm_min())));
}

}  // namespace

Check verify_rows(const Matrix& matrix, const std::vector<double>& y, const Communicator& comm) {
  double worst = 0;
  std::int64_t first_wrong = matrix.shape.rows;
  for (std::int64_t row = 0; row < matrix.own.size; ++row) {
    const double share = share_of_bound(matrix, row, y[row]);
    worst = std::max(worst, share);
    if (share > 1) first_wrong = std::min(first_wrong, matrix.own.first + row);
  }
  const std::string note =
      text("the first wrong row is ", comm.min(first_wrong) / matrix.shape.parts + 1);
  return Check::at_most("rows", comm.max(worst), 1, note);
}

Check verify_residual(const Matrix& matrix, const std::vector<double>& b,
                      const std::vector<double>& x, double claimed, const Communicator& comm,
                      RowScale scale) {
  const sparse::Ghosts ghosts = sparse::find_ghosts(matrix, comm);
  const sparse::Layout layout = ghosts.layout();
  const std::vector<double> whole = with_ghosts(x, ghosts, comm);
  const std::vector<double> divisors = scale == RowScale::diagonal
                                           ? sparse::positive_diagonal(matrix, comm)
                                           : std::vector<double>(b.size(), 1);
  double unit = Limits::min();  // In this unit, no square leaves the range of a double.
  for (std::size_t row = 0; row < b.size(); ++row)
    unit = std::max(unit, std::abs(b[row]) / divisors[row]);
  unit = comm.max(unit);

  std::vector<double> squares(3);  // of b, of the residual and of its rounding bound
  for (std::int64_t row = 0; row < matrix.own.size; ++row) {
    long double rest = b[row];
    long double magnitude = std::abs(rest);
    for (auto n = matrix.starts[row]; n < matrix.starts[row + 1]; ++n) {
      const long double term =
          static_cast<long double>(matrix.values[n]) * whole[layout.place(matrix.columns[n])];
      rest -= term;
      magnitude += std::abs(term);
    }
    const auto terms = static_cast<long double>(matrix.starts[row + 1] - matrix.starts[row] + 2);
    const long double entries[]{b[row], rest, terms * magnitude * Limits::epsilon()};
    for (int n = 0; n < 3; ++n) {
      const long double entry = entries[n] / divisors[row] / unit;
      squares[n] += static_cast<double>(entry * entry);
    }
  }
  comm.sum_each(squares);
  const double of_b = std::max(squares[0], 1.0);
  const double residual = std::sqrt(squares[1] / of_b);
  return Check::at_most(scale == RowScale::diagonal ? "scaled_residual" : "residual",
                        residual - claimed, std::sqrt(squares[2] / of_b) + 1e-6 * claimed,
                        text("the host finds the residual ", residual));
}

}  // namespace squall::spmv
