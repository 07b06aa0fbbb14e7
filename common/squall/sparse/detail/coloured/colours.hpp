#pragma once

// Rows of one colour share no entry, so Gauss-Seidel can relax them at the same time.

#include <squall/sparse/local_rows.hpp>

namespace squall::sparse::coloured {

/// Where the entries of some rows are, as a kernel reads that.
struct Pattern {
  const Index* starts;
  const int* columns;
  int rows;

  static Pattern of(const LocalRows& matrix) {
    return {matrix.starts.data(), matrix.columns.data(), static_cast<int>(matrix.own.size)};
  }
};

// The colouring is first fit: row by row, each takes the lowest colour that no earlier neighbour
// has. Both of these give that one colouring.

/// Whether there is an entry in the mirror image of each.
bool is_symmetric(const Pattern& pattern);
/// One row after the other.
Array<int*> colour_on_host(const LocalRows& matrix, bool is_symmetric);
/// In rounds, each of which takes all the rows whose earlier neighbours have their colours. The
/// pattern must be symmetric. It returns an empty array if so many rounds are not enough.
Array<int*> colour_in_rounds(const Pattern& pattern, Index most_rounds);

/// The rows, sorted by colour. Those of one colour keep their order.
struct Ordering {
  Array<int*> places;             ///< of each row
  std::vector<Interval> colours;  ///< their places, in the order of a forward sweep
};

/// `coarse_rows` are those that go to a coarser level, which decide the order of the colours.
Ordering order_by_colour(const LocalRows& matrix, const Array<const int*>& coarse_rows);

}  // namespace squall::sparse::coloured
