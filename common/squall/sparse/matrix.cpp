#include <squall/sparse/matrix.hpp>

#include <squall/runtime/host_threads.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

namespace squall::sparse {
namespace {

/// The first row of each rank, and then the number of rows.
std::vector<std::int64_t> cut_rows(const MatrixShape& shape, const std::vector<Entry>& entries,
                                   const Communicator& comm) {
  // Rows are weighed in buckets, so that no rank needs a number for every row.
  const std::int64_t most_buckets = std::int64_t{256} * comm.size() + 4096;
  const std::int64_t width = (shape.rows / shape.parts / most_buckets + 1) * shape.parts;
  std::vector<std::int64_t> weights(shape.rows / width + 1);
  for (const Entry& entry : entries) ++weights[entry.row / width];
  comm.sum_each(weights);
  for (std::int64_t& weight : weights) weight += width;
  std::partial_sum(weights.begin(), weights.end(), weights.begin());

  std::vector<std::int64_t> cuts{0};
  for (int rank = 1; rank < comm.size(); ++rank) {
    const std::int64_t before = share_of(weights.back(), comm.size(), rank).first;
    cuts.push_back(std::min(
        shape.rows,
        (std::upper_bound(weights.begin(), weights.end(), before) - weights.begin()) * width));
  }
  cuts.push_back(shape.rows);
  return cuts;
}

std::vector<Entry> send_to_owners(std::vector<Entry> entries, const std::vector<std::int64_t>& cuts,
                                  const Communicator& comm) {
  const auto owner = [&](const Entry& entry) {
    return std::upper_bound(cuts.begin(), cuts.end(), entry.row) - cuts.begin() - 1;
  };
  std::vector<std::int64_t> counts(comm.size());
  for (const Entry& entry : entries) ++counts[owner(entry)];
  std::vector<std::int64_t> next(comm.size());
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::int64_t{0});
  std::vector<Entry> sorted(entries.size());
  for (const Entry& entry : entries) sorted[next[owner(entry)]++] = entry;
  entries = std::vector<Entry>();
  return comm.all_to_all(sorted, counts);
}

/// Calls `task(rows)` on the host's threads, for runs of rows that have about as many entries.
void for_each_run(const Matrix& matrix, const std::function<void(Interval)>& task) {
  const std::int64_t runs = matrix.starts.back() < 1 << 16 ? 1 : host_threads();
  const auto first_row = [&](std::int64_t run) {
    if (run == runs) return matrix.own.size;
    return std::ranges::lower_bound(matrix.starts,
                                    share_of(matrix.starts.back(), runs, run).first) -
           matrix.starts.begin();
  };
  for_each_on_host(
      runs, [&](std::int64_t run) { task({first_row(run), first_row(run + 1) - first_row(run)}); });
}

/// Puts the entries of some rows into their places, and sorts each row by column. Returns whether
/// any has duplicates.
bool fill_rows(Matrix& matrix, Interval rows, const std::vector<Entry>& entries) {
  std::vector<std::int64_t> next(matrix.starts.begin() + rows.first,
                                 matrix.starts.begin() + rows.end());
  for (const Entry& entry : entries) {
    const std::int64_t row = entry.row - matrix.own.first - rows.first;
    if (row < 0 || row >= rows.size) continue;
    matrix.columns[next[row]] = entry.column;
    matrix.values[next[row]++] = entry.value;
  }
  bool has_duplicates = false;
  std::vector<std::pair<std::int64_t, std::uint64_t>> row;  // column, and the value's bits
  for (std::int64_t r = rows.first; r < rows.end(); ++r) {
    const auto first = matrix.columns.begin() + matrix.starts[r];
    const auto end = matrix.columns.begin() + matrix.starts[r + 1];
    if (std::adjacent_find(first, end, std::greater_equal<>()) == end) continue;
    row.clear();
    for (auto n = matrix.starts[r]; n < matrix.starts[r + 1]; ++n)
      row.emplace_back(matrix.columns[n], std::bit_cast<std::uint64_t>(matrix.values[n]));
    std::sort(row.begin(), row.end());
    for (auto n = matrix.starts[r]; const auto& [column, bits] : row) {
      matrix.columns[n] = column;
      matrix.values[n++] = std::bit_cast<double>(bits);
    }
    has_duplicates = has_duplicates || std::adjacent_find(first, end) != end;
  }
  return has_duplicates;
}

void sum_duplicates(Matrix& matrix) {
  std::int64_t kept = 0;
  for (std::int64_t r = 0; r < matrix.own.size; ++r) {
    const std::int64_t first = std::exchange(matrix.starts[r], kept);
    for (auto n = first; n < matrix.starts[r + 1]; ++n) {
      if (n > first && matrix.columns[kept - 1] == matrix.columns[n]) {
        matrix.values[kept - 1] += matrix.values[n];
      } else {
        matrix.columns[kept] = matrix.columns[n];
        matrix.values[kept++] = matrix.values[n];
      }
    }
  }
  matrix.starts.back() = kept;
  matrix.columns.resize(kept);
  matrix.values.resize(kept);
}

/// Collective.
void require_inside(const MatrixShape& shape, const std::vector<Entry>& entries,
                    const Communicator& comm) {
  const MatrixShape first = comm.broadcast(shape);
  comm.all_succeed([&] {
    require(shape.rows >= 0 && shape.columns >= 0 && (shape.parts == 1 || shape.parts == 2) &&
                shape.rows % shape.parts == 0,
            "a matrix cannot have ", shape.rows, " x ", shape.columns, " entries in ", shape.parts,
            " parts");
    require(
        shape.rows == first.rows && shape.columns == first.columns && shape.parts == first.parts,
        "the matrix is ", first.rows, " x ", first.columns, " on rank 0, but ", shape.rows, " x ",
        shape.columns, " on rank ", comm.rank());
    for (const auto& [row, column, value] : entries) {
      if (row >= 0 && row < shape.rows && column >= 0 && column < shape.columns) continue;
      fail("the entry (", row, ", ", column, ") on rank ", comm.rank(),
           " lies outside the matrix of ", shape.rows, " x ", shape.columns,
           ", whose indices count from 0");
    }
  });
}

}  // namespace

Matrix assemble(const MatrixShape& shape, std::vector<Entry> entries, const Communicator& comm) {
  require_inside(shape, entries, comm);
  Matrix matrix;
  matrix.shape = shape;
  matrix.own = {0, shape.rows};
  if (comm.size() > 1) {
    const std::vector<std::int64_t> cuts = cut_rows(shape, entries, comm);
    matrix.own = {cuts[comm.rank()], cuts[comm.rank() + 1] - cuts[comm.rank()]};
    entries = send_to_owners(std::move(entries), cuts, comm);
  }

  // A counting sort, in which each thread picks out the entries of its own rows.
  matrix.starts.assign(matrix.own.size + 1, 0);
  for (const Entry& entry : entries) ++matrix.starts[entry.row - matrix.own.first + 1];
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(entries.size());
  matrix.values.resize(entries.size());
  std::atomic<bool> has_duplicates = false;
  for_each_run(matrix, [&](Interval rows) {
    if (fill_rows(matrix, rows, entries)) has_duplicates = true;
  });
  if (has_duplicates) sum_duplicates(matrix);
  return matrix;
}

}  // namespace squall::sparse
