#include <squall/sparse/detail/tuned/pieces.hpp>

#include <squall/launch/launch.hpp>
#include <squall/sparse/detail/tuned/chunk_product.hpp>

#include <algorithm>

namespace squall::sparse {
namespace {

/// Adds every `stride`th of some sums in order.
KOKKOS_FORCEINLINE_FUNCTION double add_sums(const double* sums, int count, int stride) {
  double total = 0;
  SQUALL_UNROLL_BY(8)
  for (int n = 0; n < count; n += stride) total += sums[n];
  return total;
}

/// Puts the sum of each chain in the place of its first piece.
struct AddChains {
  const LongRow* rows;
  double* sums;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const LongRow row = rows[thread / join_chains];
    const auto chain = static_cast<int>(thread % join_chains);
    double* const first = sums + row.first_piece + chain;
    *first = add_sums(first, row.pieces - chain, join_chains);
  }
};

struct JoinChains {
  const LongRow* rows;
  const double* sums;
  double* y;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const LongRow row = rows[n];
    y[row.row] = add_sums(sums + row.first_piece, Kokkos::min(row.pieces, join_chains + 0), 1);
  }
};

}  // namespace

bool has_many_long_rows(const DeviceMatrix& matrix, const std::vector<Interval>& rows) {
  if (rows.empty()) return false;
  const std::vector<Index>& starts = matrix.starts_on_host();
  Index in_long_rows = 0;
  for (const Interval some : rows) {
    for (Index row = some.first; row < some.end(); ++row) {
      const Index length = starts[row + 1] - starts[row];
      in_long_rows += length > piece_length && length <= join_chains * piece_length ? length : 0;
    }
  }
  return 5 * in_long_rows > entries_in(starts, rows);
}

SortedPieces::SortedPieces(const Source& source, const RowsView& view,
                           const std::vector<Interval>& offered, bool takes_them)
    : sorted(source, view, {}, SortedRows::never), other_rows(offered) {
  if (!takes_them || offered.empty()) return;
  const std::vector<Index>& starts = source.matrix.starts_on_host();
  std::vector<Index> piece_starts;
  std::vector<Interval> pieces;  // What lies between two of these is not taken.
  std::vector<LongRow> list;
  for (const Interval some : rows_by_length(starts, offered, /*are_long=*/true)) {
    const Index first = std::ssize(piece_starts);
    for (Index row = some.first; row < some.end(); ++row) {
      const auto first_piece = static_cast<int>(piece_starts.size());
      for (Index n = starts[row]; n < starts[row + 1]; n += piece_length) piece_starts.push_back(n);
      list.push_back({static_cast<int>(row), first_piece,
                      static_cast<int>(piece_starts.size()) - first_piece});
    }
    pieces.push_back({first, std::ssize(piece_starts) - first});
    piece_starts.push_back(starts[some.end()]);
  }
  if (list.empty()) return;
  const Array<Index*> on_device = to_device("squall::sparse::survey", piece_starts);
  RowsView as_rows = view;
  as_rows.starts = on_device.data();
  as_rows.rows = static_cast<int>(piece_starts.size()) - 1;
  sorted = SortedRows(source.exec, as_rows, piece_starts, pieces, {0, 0, bundle_lanes});
  if (sorted.entries == 0) return;

  const auto is_giant = [](const LongRow& row) { return row.pieces > join_chains; };
  giants = std::stable_partition(list.begin(), list.end(), is_giant) - list.begin();
  rows = to_device("squall::sparse::long_rows", list);
  sums = Array<double*>(uninitialized("squall::sparse::pieces"), as_rows.rows);
  if (sorted.bundles.of(Part::boundary).size > 0) part = Part::boundary;
  other_rows = rows_by_length(starts, offered, /*are_long=*/false);
}

void SortedPieces::join(const DefaultExec& exec, double* y) const {
  static const std::string labels[]{"squall::sparse::add_chains", "squall::sparse::join_chains"};
  if (giants > 0)
    parallel_for(exec, labels[0], giants * join_chains, AddChains{rows.data(), sums.data()});
  parallel_for(exec, labels[1], rows.size(), JoinChains{rows.data(), sums.data(), y});
}

double SortedPieces::bytes() const {
  return sorted.bytes() + static_cast<double>(rows.size() * sizeof(LongRow) + 16 * sums.size());
}

}  // namespace squall::sparse
