#include <squall/sparse/definite.hpp>

#include <squall/math/digest.hpp>
#include <squall/runtime/host_threads.hpp>
#include <squall/sparse/ghosts.hpp>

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

/// Collective. Subtracts the transpose, to find an entry that is too far from its mirror image. The
/// measure is the same for both, so the order of the rows does not matter, and nor does their
/// scale.
void require_nearly_symmetric(const Matrix& matrix, const std::vector<double>& diagonal,
                              const Communicator& comm) {
  const Ghosts ghosts = find_ghosts(matrix, comm);
  const Layout layout = ghosts.layout();
  std::vector<double> roots = with_ghosts(diagonal, ghosts, comm);
  for (double& root : roots) root = std::sqrt(root);

  // Column 2j of `gaps` has the difference in column j, and column 2j + 1 its scaled form.
  std::vector<Entry> entries;
  for (std::int64_t own = 0; own < matrix.own.size; ++own) {
    const std::int64_t row = matrix.own.first + own;
    for (auto n = matrix.starts[own]; n < matrix.starts[own + 1]; ++n) {
      const std::int64_t column = matrix.columns[n];
      if (column == row) continue;
      const double value = column > row ? matrix.values[n] : -matrix.values[n];
      const auto [low, high] = std::minmax(row, column);
      entries.push_back({low, 2 * high, value});
      entries.push_back({low, 2 * high + 1, value / (roots[own] * roots[layout.place(column)])});
    }
  }
  const Matrix gaps =
      assemble({matrix.shape.rows, 2 * matrix.shape.columns}, std::move(entries), comm);
  comm.all_succeed([&] {
    for (std::int64_t own = 0; own < gaps.own.size; ++own) {
      const std::int64_t row = gaps.own.first + own + 1;
      for (auto n = gaps.starts[own]; n < gaps.starts[own + 1]; n += 2) {
        const std::int64_t column = gaps.columns[n] / 2 + 1;
        require(std::abs(gaps.values[n + 1]) <= 1e-13, "the matrix is not symmetric: entries (",
                row, ", ", column, ") and (", column, ", ", row, ") differ by ",
                std::abs(gaps.values[n]));
      }
    }
  });
}

}  // namespace

void require_real_and_square(const MatrixShape& shape) {
  require(shape.rows == shape.columns * shape.parts, "the matrix is not square: it is ",
          shape.rows / shape.parts, " x ", shape.columns);
  require(shape.parts == 1, "the matrix is complex, and the solver takes only real ones");
}

std::vector<double> positive_diagonal(const Matrix& matrix, const Communicator& comm) {
  std::vector<double> diagonal;
  std::atomic<std::uint64_t> imbalance = 0;
  comm.all_succeed([&] {
    require_real_and_square(matrix.shape);
    diagonal.resize(matrix.own.size);
    const int shares = host_threads();
    for_each_on_host(shares, [&](std::int64_t share) {
      imbalance += scan_rows(matrix, share_of(matrix.own.size, shares, share), diagonal);
    });
  });
  comm.all_succeed([&] {
    for (std::int64_t own = 0; own < matrix.own.size; ++own) {
      const std::int64_t row = matrix.own.first + own + 1;
      require(diagonal[own] > 0, "the matrix is not positive definite: its diagonal entry (", row,
              ", ", row, ") is ", diagonal[own]);
    }
  });
  if (comm.sum(imbalance.load()) != 0) require_nearly_symmetric(matrix, diagonal, comm);
  return diagonal;
}

}  // namespace squall::sparse
