#include <hpcg/problem/matrix.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>

namespace squall::hpcg {
namespace generating {

/// The rows of the whole matrix are numbered rank by rank.
struct Stencil {
  Geometry g;
  sparse::Layout layout;

  /// Calls `visit(column)` for each entry of a row, with x fastest. `column()` is its global one.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_entries(Index row, const Visit& visit) const {
    const Point own = point_in(g.sides, row);
    Point first{};
    Point last{};
    bool is_inside = true;
    for (int d = 0; d < 3; ++d) {
      first[d] = own[d] > 0 || g.at[d] > 0 ? -1 : 0;
      last[d] = own[d] + 1 < g.sides[d] || g.at[d] + 1 < g.ranks[d] ? 1 : 0;
      is_inside = is_inside && own[d] + first[d] >= 0 && own[d] + last[d] < g.sides[d];
    }
    for (Index z = first[2]; z <= last[2]; ++z) {
      for (Index y = first[1]; y <= last[1]; ++y) {
        for (Index x = first[0]; x <= last[0]; ++x) {
          visit([&] {
            return is_inside ? layout.own.first + row + index_in(g.sides, {x, y, z})
                             : column_of({own[0] + x, own[1] + y, own[2] + z});
          });
        }
      }
    }
  }

  /// For a point in this rank's box, or one step outside it.
  KOKKOS_FORCEINLINE_FUNCTION Index column_of(Point point) const {
    Point rank = g.at;
    for (int d = 0; d < 3; ++d) {
      const int step = point[d] < 0 ? -1 : point[d] < g.sides[d] ? 0 : 1;
      rank[d] += step;
      point[d] -= step * g.sides[d];
    }
    return index_in(g.ranks, rank) * g.rows() + index_in(g.sides, point);
  }
};

/// The columns of the points around this rank's box, in rising order.
std::vector<Index> foreign_columns(const Geometry& g) {
  std::vector<Index> columns;
  for (int n = 0; n < 27; ++n) {
    const Point step = point_in({3, 3, 3}, n);  // from 0 to 2
    Point first{};
    Point sides{};
    for (int d = 0; d < 3; ++d) {
      const Index rank = g.at[d] + step[d] - 1;
      first[d] = step[d] == 0 ? -1 : step[d] == 1 ? 0 : g.sides[d];
      sides[d] = n == 13 || rank < 0 || rank == g.ranks[d] ? 0 : step[d] == 1 ? g.sides[d] : 1;
    }
    const Index corner = volume(sides) > 0 ? Stencil{g, {}}.column_of(first) : 0;
    for (Index z = 0; z < sides[2]; ++z) {
      for (Index y = 0; y < sides[1]; ++y) {
        for (Index x = 0; x < sides[0]; ++x)
          columns.push_back(corner + index_in(g.sides, {x, y, z}));
      }
    }
  }
  return columns;
}

/// This rank answers for each of its neighbours, in a message of its own.
sparse::HaloLists looped_lists(const std::vector<Index>& columns, Index rows) {
  sparse::HaloLists lists;
  for (Index n = 0, first = -rows; n < std::ssize(columns); ++n) {
    if (columns[n] >= first + rows) {
      first = columns[n] / rows * rows;
      lists.sources.push_back({0, {n, 0}});
    }
    ++lists.sources.back().part.size;
    lists.sent.push_back(static_cast<int>(columns[n] - first));
  }
  lists.destinations = lists.sources;
  return lists;
}

void fill_columns(const Geometry& g, const std::vector<Index>& foreign, sparse::LocalRows& matrix) {
  const Index rows = g.rows();
  const Interval own{index_in(g.ranks, g.at) * rows, rows};
  const Array<Index*> ghosts = to_device("squall::hpcg::ghosts", foreign);
  const Stencil stencil{g, {own, own, ghosts.data(), std::ssize(foreign)}};
  const Array<Index*> starts(uninitialized("squall::hpcg::starts"), rows + 1);
  Index entries = 0;
  Kokkos::parallel_scan(
      "squall::hpcg::count_entries", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, rows + 1),
      KOKKOS_LAMBDA(Index row, Index & before, bool is_final) {
        if (is_final) starts(row) = before;
        if (row < rows) stencil.for_entries(row, [&](const auto& /*column*/) { ++before; });
      },
      entries);
  const Array<int*> columns(uninitialized("squall::hpcg::columns"), entries);
  parallel_for(
      "squall::hpcg::fill_columns", rows, KOKKOS_LAMBDA(Index row) {
        Index n = starts(row);
        stencil.for_entries(
            row, [&](const auto& column) { columns(n++) = stencil.layout.place(column()); });
      });
  matrix.starts = starts;
  matrix.columns = columns;
}

/// The coarse point (i, j, k) stands for the fine point (2i, 2j, 2k).
Array<int*> coarse_rows(const Point& fine, const Point& coarse) {
  Array<int*> rows(uninitialized("squall::hpcg::coarse_rows"), volume(coarse));
  parallel_for(
      "squall::hpcg::coarse_rows", rows.size(), KOKKOS_LAMBDA(Index n) {
        const Point p = point_in(coarse, n);
        rows(n) = static_cast<int>(index_in(fine, {2 * p[0], 2 * p[1], 2 * p[2]}));
      });
  return rows;
}

}  // namespace generating

void fill_values(const sparse::LocalRows& matrix, Interval rows, bool loops_back,
                 Array<double*>& values) {
  if (std::ssize(values) < 27 * rows.size)
    values = Array<double*>(uninitialized("squall::hpcg::values"), 27 * rows.size);
  const Array<const Index*> starts = matrix.starts;
  const Array<const int*> columns = matrix.columns;
  const Index own = matrix.own.size;
  parallel_for(
      "squall::hpcg::fill_values", values.size(), KOKKOS_LAMBDA(Index n) {
        const Index entry = Kokkos::min(starts(rows.first) + n, starts(rows.first + rows.size) - 1);
        values(n) = loops_back && columns(entry) >= own ? 0 : -1;
      });
  parallel_for(
      "squall::hpcg::fill_diagonal", rows.size, KOKKOS_LAMBDA(Index number) {
        Index n = starts(rows.first + number);
        while (columns(n) != rows.first + number) ++n;
        values(n - starts(rows.first)) = diagonal_value;
      });
}

std::vector<sparse::Level> generate_levels(const Geometry& geometry, const Communicator& comm) {
  const bool loops_back = has_stored_zeros(comm);
  const Geometry finest = loops_back ? Geometry{geometry.sides, {3, 3, 3}, {1, 1, 1}} : geometry;
  std::vector<sparse::Level> all(levels);
  for (int level = 0; level < levels; ++level) {
    const Geometry g = finest.on_level(level);
    const std::vector<Index> foreign = generating::foreign_columns(g);
    sparse::LocalRows& matrix = all[level].matrix;
    matrix.own = {comm.rank() * g.rows(), g.rows()};
    comm.all_succeed([&] {
      generating::fill_columns(g, foreign, matrix);
      if (level + 1 < levels)
        all[level].coarse_rows = generating::coarse_rows(g.sides, g.on_level(1).sides);
    });
    const Index block = std::max<Index>(g.rows() / 32, 1 << 12);
    matrix.values_from = [pattern = matrix, block, loops_back,
                          room = Array<double*>()](Index first) mutable {
      const Interval rows{first, std::min(block, pattern.own.size - first)};
      fill_values(pattern, rows, loops_back, room);
      return sparse::ValueBlock{rows.size, DeviceValues::of(room)};
    };
    matrix.halo = loops_back ? generating::looped_lists(foreign, g.rows())
                             : sparse::find_halo_lists(matrix.own, foreign, comm);
  }
  return all;
}

}  // namespace squall::hpcg
