#include <squall/sparse/definite.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/runtime/host_threads.hpp>
#include <squall/sparse/ghosts.hpp>

#include <algorithm>
#include <cmath>

namespace squall::sparse {
namespace {

/// What a look at some rows has found.
struct Findings {
  /// An entry and its mirror image add opposite terms to this, so that one number over all ranks
  /// shows whether the matrix is symmetric.
  std::uint64_t imbalance = 0;
  std::int64_t flaws = 0;  ///< entries that are not finite, and diagonal ones that are not positive

  KOKKOS_FUNCTION void operator+=(const Findings& other) {
    imbalance += other.imbalance;
    flaws += other.flaws;
  }
};

/// Also collects the diagonal.
struct ScanRow {
  CompressedRows a;
  double* diagonal;

  KOKKOS_FUNCTION void operator()(Index own, Findings& found) const {
    const Index row = a.own.first + own;
    double on_diagonal = 0;
    for (Index n = a.starts[own]; n < a.starts[own + 1]; ++n) {
      const Index column = a.columns[n];
      const double value = a.values[n];
      found.flaws += Kokkos::isfinite(value) ? 0 : 1;
      if (column == row) on_diagonal = value;
      if (column == row || value == 0) continue;
      const std::uint64_t term =
          digest_bits(Kokkos::min(row, column),
                      scramble(Kokkos::max(row, column)) ^ Kokkos::bit_cast<std::uint64_t>(value));
      found.imbalance += column > row ? term : -term;
    }
    diagonal[own] = on_diagonal;
    found.flaws += on_diagonal > 0 ? 0 : 1;
  }
};

/// Collective. Throws for the first flaw.
void name_flaw(const Matrix& matrix, const std::vector<double>& diagonal,
               const Communicator& comm) {
  comm.all_succeed([&] {
    const auto bad =
        std::ranges::find_if(matrix.values, [](double v) { return !std::isfinite(v); });
    if (bad == matrix.values.end()) return;
    const Index n = bad - matrix.values.begin();
    fail("the matrix is not finite: entry (",
         matrix.own.first + (std::ranges::upper_bound(matrix.starts, n) - matrix.starts.begin()),
         ", ", matrix.columns[n] + 1, ") is ", *bad);
  });
  comm.all_succeed([&] {
    for (std::int64_t own = 0; own < matrix.own.size; ++own) {
      const std::int64_t row = matrix.own.first + own + 1;
      require(diagonal[own] > 0, "the matrix is not positive definite: its diagonal entry (", row,
              ", ", row, ") is ", diagonal[own]);
    }
  });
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
  std::vector<Findings> found(host_threads());
  comm.all_succeed([&] {
    require_real_and_square(matrix.shape);
    diagonal.resize(matrix.own.size);
    const ScanRow scan{CompressedRows::of(matrix), diagonal.data()};
    for_each_on_host(std::ssize(found), [&](std::int64_t share) {
      const Interval rows = share_of(matrix.own.size, std::ssize(found), share);
      Findings own;
      for (Index row = rows.first; row < rows.end(); ++row) scan(row, own);
      found[share] = own;
    });
  });
  Findings all;
  for (const Findings& some : found) all += some;
  all = comm.all_reduce(all);
  if (all.flaws > 0) name_flaw(matrix, diagonal, comm);
  if (all.imbalance != 0) require_nearly_symmetric(matrix, diagonal, comm);
  return diagonal;
}

/// Only a matrix that is not plainly fit is looked at on the host.
DeviceValues positive_diagonal(const DeviceMatrix& matrix, const Communicator& comm) {
  Array<double*> diagonal;
  Findings all;
  comm.all_succeed([&] {
    require_real_and_square(matrix.shape);
    diagonal = Array<double*>(uninitialized("squall::sparse::diagonal"), matrix.own.size);
    Kokkos::parallel_reduce("squall::sparse::scan_rows",
                            Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, matrix.own.size),
                            ScanRow{matrix.rows(), diagonal.data()}, all);
  });
  all = comm.all_reduce(all);
  if (all.flaws > 0 || all.imbalance != 0) positive_diagonal(matrix.on_host(), comm);
  return DeviceValues::of(diagonal);
}

}  // namespace squall::sparse
