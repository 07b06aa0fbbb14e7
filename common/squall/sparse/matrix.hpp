#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/comm/decomposition.hpp>

#include <cstdint>
#include <vector>

namespace squall::sparse {

/// x is real, so a complex matrix is kept as a real one of twice the height: rows 2i and 2i + 1
/// hold the real and the imaginary parts of row i. Every kernel then serves both.
struct MatrixShape {
  std::int64_t rows = 0;  ///< as stored
  std::int64_t columns = 0;
  int parts = 1;  ///< 2 if complex
};

/// One value of a matrix, with its row and column in the whole, counted from 0.
struct Entry {
  std::int64_t row;
  std::int64_t column;
  double value;
};

/// One rank's rows, compressed, with global columns that rise along each row.
struct Matrix {
  MatrixShape shape;
  Interval own;
  std::vector<std::int64_t> starts{0};
  std::vector<std::int64_t> columns;
  std::vector<double> values;
};

/// Collective. Makes a matrix of entries that are spread over the ranks in any way. Each rank gets
/// about as many rows plus entries. Duplicates are summed, in an order that only their values
/// decide. It throws on every rank if an entry lies outside the shape, or the shapes differ.
Matrix assemble(const MatrixShape& shape, std::vector<Entry> entries, const Communicator& comm);

}  // namespace squall::sparse
