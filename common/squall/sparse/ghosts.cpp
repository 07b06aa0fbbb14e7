#include <squall/sparse/ghosts.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/runtime/host_threads.hpp>

#include <algorithm>
#include <limits>
#include <utility>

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

void keep_distinct(std::vector<std::int64_t>& columns) {
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
}

std::vector<std::int64_t> foreign_columns(const std::vector<std::int64_t>& columns,
                                          const Layout& layout) {
  std::vector<std::vector<std::int64_t>> found(host_threads());
  for_each_on_host(std::ssize(found), [&](std::int64_t thread) {
    // A column tends to come again soon, so remembering the latest ones saves most of the sorting.
    std::vector<std::int64_t> latest(1 << 14, -1);
    const Interval share = share_of(std::ssize(columns), std::ssize(found), thread);
    for (std::int64_t n = share.first; n < share.end(); ++n) {
      const std::int64_t column = columns[n];
      if (layout.is_ghost(column) && std::exchange(latest[column % (1 << 14)], column) != column)
        found[thread].push_back(column);
    }
    keep_distinct(found[thread]);
  });
  std::vector<std::int64_t> all;
  for (const std::vector<std::int64_t>& some : found)
    all.insert(all.end(), some.begin(), some.end());
  if (found.size() > 1) keep_distinct(all);
  return all;
}

/// How far a row's entries lie from the diagonal. Its columns rise.
struct BandOfRow {
  CompressedRows a;
  int parts;

  KOKKOS_FUNCTION void operator()(Index row, Index& band) const {
    if (a.starts[row] == a.starts[row + 1]) return;
    const Index diagonal = row / parts;
    band = Kokkos::max(band, Kokkos::max(diagonal - a.columns[a.starts[row]],
                                         a.columns[a.starts[row + 1] - 1] - diagonal));
  }
};

/// Counts the entries whose columns are ghosts, or with `found` collects those.
struct CollectForeign {
  const Index* columns;
  Layout layout;
  Index* found = nullptr;

  KOKKOS_FUNCTION void operator()(Index n, Index& count, bool is_final) const {
    if (!layout.is_ghost(columns[n])) return;
    if (is_final) found[count] = columns[n];
    ++count;
  }
};

struct CountForeign {
  CollectForeign collect;
  KOKKOS_FUNCTION void operator()(Index n, Index& count) const { collect(n, count, false); }
};

std::int64_t band_of(const Matrix& matrix) {
  Index band = 0;
  for (Index row = 0; row < matrix.own.size; ++row)
    BandOfRow{CompressedRows::of(matrix), matrix.shape.parts}(row, band);
  return band;
}

std::int64_t band_of(const DeviceMatrix& matrix) {
  Index band = 0;
  parallel_reduce("squall::sparse::band", matrix.own.size,
                  BandOfRow{matrix.rows(), matrix.shape.parts},
                  Kokkos::Max<Index, Kokkos::HostSpace>(band));
  return std::max<Index>(band, 0);
}

std::vector<std::int64_t> foreign_columns(const Matrix& matrix, const Layout& layout) {
  return foreign_columns(matrix.columns, layout);
}

std::vector<std::int64_t> foreign_columns(const DeviceMatrix& matrix, const Layout& layout) {
  CollectForeign collect{matrix.rows().columns, layout};
  const Kokkos::RangePolicy<Kokkos::IndexType<Index>> entries(0, matrix.entries());
  Index count = 0;
  Kokkos::parallel_reduce("squall::sparse::count_foreign", entries, CountForeign{collect}, count);
  const Array<Index*> found(uninitialized("squall::sparse::foreign"), count);
  collect.found = found.data();
  Kokkos::parallel_scan("squall::sparse::collect_foreign", entries, collect);
  return foreign_columns(to_vector(found), layout);
}

/// Sends values that are in the order of `sent`, and returns the ghosts.
std::vector<double> trade(const std::vector<double>& sent, const Ghosts& ghosts,
                          const Communicator& comm) {
  std::vector<std::int64_t> counts(comm.size());
  for (const Neighbour& other : ghosts.destinations) counts[other.rank] = other.part.size;
  return comm.all_to_all(sent, counts);
}

template <class AnyMatrix> Ghosts ghosts_in(const AnyMatrix& matrix, const Communicator& comm) {
  const MatrixShape& shape = matrix.shape;
  Ghosts ghosts;
  ghosts.own = shape.rows == shape.columns * shape.parts
                   ? Interval{matrix.own.first / shape.parts, matrix.own.size / shape.parts}
                   : share_of(shape.columns, comm.size(), comm.rank());
  const Interval own = ghosts.own;
  const bool is_looped = comm.loops_back() && comm.size() == 1;
  const std::int64_t rim = is_looped ? std::min(band_of(matrix), own.size / 4) : 0;
  ghosts.in_place = {own.first + rim, own.size - 2 * rim};
  comm.all_succeed([&] {
    if (ghosts.in_place.size < shape.columns)
      ghosts.columns = foreign_columns(matrix, ghosts.layout());
    require(std::max(own.size + std::ssize(ghosts.columns), 2 * matrix.own.size) <
                std::numeric_limits<int>::max() - 2048,
            "a rank's rows or columns do not fit 32-bit indices; use more ranks");
  });
  static_cast<HaloLists&>(ghosts) = find_halo_lists(own, ghosts.columns, comm);
  return ghosts;
}

}  // namespace

HaloLists find_halo_lists(Interval own, const std::vector<std::int64_t>& needed,
                          const Communicator& comm) {
  std::vector<std::int64_t> counts;
  for (const Interval theirs : comm.all_gather(own)) {
    counts.push_back(std::lower_bound(needed.begin(), needed.end(), theirs.end()) -
                     std::lower_bound(needed.begin(), needed.end(), theirs.first));
  }
  HaloLists lists;
  lists.sources = neighbours(counts);
  for (const std::int64_t column : comm.all_to_all(needed, counts))
    lists.sent.push_back(static_cast<int>(column - own.first));
  lists.destinations = neighbours(counts);
  return lists;
}

Ghosts find_ghosts(const Matrix& matrix, const Communicator& comm) {
  return ghosts_in(matrix, comm);
}

Ghosts find_ghosts(const DeviceMatrix& matrix, const Communicator& comm) {
  return ghosts_in(matrix, comm);
}

std::vector<double> with_ghosts(std::vector<double> x, const Ghosts& ghosts,
                                const Communicator& comm) {
  std::vector<double> sent;
  sent.reserve(ghosts.sent.size());
  for (const int place : ghosts.sent) sent.push_back(x[place]);
  const std::vector<double> received = trade(sent, ghosts, comm);
  x.insert(x.end(), received.begin(), received.end());
  return x;
}

std::vector<double> ghosts_of(const DeviceValues& x, const Ghosts& ghosts,
                              const Communicator& comm) {
  const Array<int*> places = to_device("squall::sparse::sent", ghosts.sent);
  const Array<double*> sent(uninitialized("squall::sparse::sent"), places.size());
  const double* const values = x.data();
  parallel_for(
      "squall::sparse::ghosts_of", sent.size(),
      KOKKOS_LAMBDA(Index n) { sent(n) = values[places(n)]; });
  return trade(to_vector(sent), ghosts, comm);
}

}  // namespace squall::sparse
