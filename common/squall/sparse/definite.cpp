#include <squall/sparse/definite.hpp>

#include <squall/math/digest.hpp>
#include <squall/runtime/host_threads.hpp>

#include <atomic>
#include <bit>
#include <cmath>

namespace squall::sparse {
namespace {

/// Collects the diagonal of some rows. Returns a sum to which an entry and its mirror image add
/// opposite terms, so that one number over all ranks shows whether the matrix is symmetric.
std::uint64_t scan_rows(const Matrix& matrix, Interval rows, std::vector<double>& diagonal) {
  std::uint64_t imbalance = 0;
  for (std::int64_t own = rows.first; own < rows.end(); ++own) {
    const std::int64_t row = matrix.own.first + own;
    for (auto n = matrix.starts[own]; n < matrix.starts[own + 1]; ++n) {
      const std::int64_t column = matrix.columns[n];
      const double value = matrix.values[n];
      if (!std::isfinite(value))
        fail("the matrix is not finite: entry (", row + 1, ", ", column + 1, ") is ", value);
      if (column == row) diagonal[own] = value;
      if (column == row || value == 0) continue;
      const std::uint64_t term =
          digest_bits(std::min(row, column),
                      scramble(std::max(row, column)) ^ std::bit_cast<std::uint64_t>(value));
      imbalance += column > row ? term : -term;
    }
  }
  return imbalance;
}

/// Collective. Subtracts the transpose, to find an entry that is too far from its mirror image.
void require_nearly_symmetric(const Matrix& matrix, const std::vector<double>& diagonal,
                              const Communicator& comm) {
  // The diagonal travels with the entries, since the ranks may share these rows out differently.
  std::vector<Entry> entries;
  for (std::int64_t own = 0; own < matrix.own.size; ++own) {
    const std::int64_t row = matrix.own.first + own;
    entries.push_back({row, 0, std::abs(diagonal[own])});
    for (auto n = matrix.starts[own]; n < matrix.starts[own + 1]; ++n) {
      const std::int64_t column = matrix.columns[n];
      if (column > row) entries.push_back({row, column + 1, matrix.values[n]});
      if (column < row) entries.push_back({column, row + 1, -matrix.values[n]});
    }
  }
  const Matrix gaps =
      assemble({matrix.shape.rows, matrix.shape.columns + 1}, std::move(entries), comm);
  comm.all_succeed([&] {
    for (std::int64_t own = 0; own < gaps.own.size; ++own) {
      const std::int64_t row = gaps.own.first + own + 1;
      for (auto n = gaps.starts[own] + 1; n < gaps.starts[own + 1]; ++n) {
        require(std::abs(gaps.values[n]) <= 1e-13 * gaps.values[gaps.starts[own]],
                "the matrix is not symmetric: entries (", row, ", ", gaps.columns[n], ") and (",
                gaps.columns[n], ", ", row, ") differ by ", std::abs(gaps.values[n]));
      }
    }
  });
}

}  // namespace

std::vector<double> positive_diagonal(const Matrix& matrix, const Communicator& comm) {
  const MatrixShape& shape = matrix.shape;
  std::vector<double> diagonal;
  std::atomic<std::uint64_t> imbalance = 0;
  comm.all_succeed([&] {
    require(shape.rows == shape.columns * shape.parts, "the matrix is not square: it is ",
            shape.rows / shape.parts, " x ", shape.columns);
    require(shape.parts == 1, "the matrix is complex, and the solver takes only real ones");
    diagonal.resize(matrix.own.size);
    const int shares = host_threads();
    for_each_on_host(shares, [&](std::int64_t share) {
      imbalance += scan_rows(matrix, share_of(matrix.own.size, shares, share), diagonal);
    });
  });
  if (comm.sum(imbalance.load()) != 0) require_nearly_symmetric(matrix, diagonal, comm);
  comm.all_succeed([&] {
    for (std::int64_t own = 0; own < matrix.own.size; ++own) {
      const std::int64_t row = matrix.own.first + own + 1;
      require(diagonal[own] > 0, "the matrix is not positive definite: its diagonal entry (", row,
              ", ", row, ") is ", diagonal[own]);
    }
  });
  return diagonal;
}

}  // namespace squall::sparse
