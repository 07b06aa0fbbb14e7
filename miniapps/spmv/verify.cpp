#include <spmv/verify.hpp>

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

}  // namespace squall::spmv
