#include <squall/sparse/ghosts.hpp>

#include <algorithm>
#include <limits>

namespace squall::sparse {
namespace {

std::vector<Neighbour> neighbours(const std::vector<std::int64_t>& counts) {
  std::int64_t first = 0;
  std::vector<Neighbour> list;
  for (int rank = 0; rank < std::ssize(counts); first += counts[rank++]) {
    if (counts[rank] > 0) list.push_back({rank, {first, counts[rank]}});
  }
  return list;
}

}  // namespace

Ghosts find_ghosts(const Matrix& matrix, const Communicator& comm) {
  const MatrixShape& shape = matrix.shape;
  Ghosts ghosts;
  ghosts.own = shape.rows == shape.columns * shape.parts
                   ? Interval{matrix.own.first / shape.parts, matrix.own.size / shape.parts}
                   : share_of(shape.columns, comm.size(), comm.rank());
  const Interval own = ghosts.own;
  const auto is_ghost = [&](std::int64_t column) {
    return column < own.first || column >= own.end();
  };
  std::vector<std::int64_t> needed;
  std::copy_if(matrix.columns.begin(), matrix.columns.end(), std::back_inserter(needed), is_ghost);
  std::sort(needed.begin(), needed.end());
  needed.erase(std::unique(needed.begin(), needed.end()), needed.end());
  ghosts.count = std::ssize(needed);
  comm.all_succeed([&] {
    require(std::max(own.size + ghosts.count, 2 * matrix.own.size) <
                std::numeric_limits<int>::max() - 64,
            "a rank's rows or columns do not fit 32-bit indices; use more ranks");
  });

  ghosts.columns.resize(matrix.columns.size());
  for (int row = 0; row < matrix.own.size; ++row) {
    bool interior = true;
    for (auto n = matrix.starts[row]; n < matrix.starts[row + 1]; ++n) {
      const std::int64_t column = matrix.columns[n];
      interior = interior && !is_ghost(column);
      ghosts.columns[n] = static_cast<int>(
          is_ghost(column)
              ? own.size + (std::lower_bound(needed.begin(), needed.end(), column) - needed.begin())
              : column - own.first);
    }
    (interior ? ghosts.interior_rows : ghosts.boundary_rows).push_back(row);
  }

  std::vector<std::int64_t> counts;
  for (const Interval theirs : comm.all_gather(own)) {
    counts.push_back(std::lower_bound(needed.begin(), needed.end(), theirs.end()) -
                     std::lower_bound(needed.begin(), needed.end(), theirs.first));
  }
  ghosts.sources = neighbours(counts);
  for (const std::int64_t column : comm.all_to_all(needed, counts))
    ghosts.sent.push_back(static_cast<int>(column - own.first));
  ghosts.destinations = neighbours(counts);
  return ghosts;
}

}  // namespace squall::sparse
