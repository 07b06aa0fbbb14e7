#pragma once

// Long rows for GPUs, where there are many. Each piece of one counts as a row of its own, so the
// pieces fill the lanes of bundles as short rows do. Their sums wait in memory to be joined.

#include <squall/sparse/detail/tuned/sorted.hpp>

namespace squall::sparse {

struct alignas(16) LongRow {
  int row;
  int first_piece;
  int pieces;
};

/// Whether a fifth of the entries of these rows are in long rows that are no giants. Chunks would
/// leave most of a team idle while a few of its threads add those.
bool has_many_long_rows(const DeviceMatrix& matrix, const std::vector<Interval>& rows);

struct SortedPieces {
  SortedRows sorted;
  Array<double*> sums;         ///< of the pieces
  Array<const LongRow*> rows;  ///< those with more pieces than chains first
  Index giants = 0;            ///< how many of those there are
  Part part = Part::interior;  ///< The join needs all the pieces, so one part has them all.
  std::vector<Interval> other_rows;

  /// With `takes_them`, it takes those of the `offered` rows that have several pieces.
  SortedPieces(const Source& source, const RowsView& view, const std::vector<Interval>& offered,
               bool takes_them);

  /// Queues the kernels that set y from `sums`.
  void join(const DefaultExec& exec, double* y) const;

  double bytes() const;
};

/// The pieces and the short rows in one launch. The pieces take longest, so they come first.
struct PiecesAndRows {
  SortedLanes<6> pieces;
  SortedLanes<6> rows;
  Index piece_lanes;

  PiecesAndRows(const SortedPieces& format, const SortedLanes<6>& short_rows)
      : pieces(format.sorted, 0, short_rows.x, format.sums.data()),
        rows(short_rows),
        piece_lanes(std::ssize(format.sorted.lanes)) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const {
    thread < piece_lanes ? pieces(thread) : rows(thread - piece_lanes);
  }
};

}  // namespace squall::sparse
