#pragma once

// How the tuned kernels lay out a rank's fields.
//
// x is the fastest index, then z, then y. A slab, which is all of one y, is thus one piece of
// memory, and holds whole columns. Every field has the same layout, with a level for the lid, so
// one offset finds a cell in all of them. A grid with one cell in y has no ghosts there: its stride
// is 0, which makes each cell its own neighbour.

#include <storm/solver/stepper.hpp>

#include <squall/array/array.hpp>

namespace squall::storm::tuned {

/// The columns x0 <= i < x0 + nx and y0 <= j < y0 + ny, counted from the block's first.
struct Columns {
  int x0;
  int nx;
  int y0;
  int ny;

  KOKKOS_FORCEINLINE_FUNCTION bool has(int j, int i) const {
    return i >= x0 && i < x0 + nx && j >= y0 && j < y0 + ny;
  }
  bool is_empty() const { return nx <= 0 || ny <= 0; }
};

/// The columns of one launch.
struct Region {
  Columns all;
  Columns hole{};  ///< which it leaves out; they lie inside `all`
};

struct Block {
  int nx;
  int ny;
  int nz;
  int sz;  ///< the stride of z
  int sy;  ///< the stride of y

  /// Rows start on a boundary of this many values, which on a GPU is that of a cache line.
  static int alignment(const Problem& problem) {
    return !ExecTraits<>::is_gpu ? 8 : problem.is_single ? 32 : 16;
  }

  static double row_length(const Problem& problem, double nx) {
    return std::ceil((nx + 2 * ghost_cells) / alignment(problem)) * alignment(problem);
  }

  /// The values of one field. The spare ones keep two fields out of the same sets of a cache.
  static double field_size(const Problem& problem, double nx, double ny) {
    const double slabs = problem.spans(along_y) ? ny + 2 * ghost_cells : 1;
    const double rows = static_cast<double>(problem.nz + 1) * slabs;
    const double values = row_length(problem, nx) * rows + alignment(problem);
    return std::ceil(values / 512) * 512 + std::max(48, 3 * alignment(problem));
  }

  static Block of(const Problem& problem, const Grid& grid) {
    const auto nx = static_cast<int>(grid.own(along_x).size);
    const auto row = static_cast<Index>(row_length(problem, nx));
    const Index slab = problem.spans(along_y) ? row * (problem.nz + 1) : 0;
    require(slab < Index{1} << 28, "a rank cannot have ", nx, " x ", problem.nz,
            " cells along x and z; use more ranks");
    return {nx, static_cast<int>(grid.own(along_y).size), static_cast<int>(problem.nz),
            static_cast<int>(row), static_cast<int>(slab)};
  }

  /// The values of a field that come before the block's first cell.
  Index before_first(const Problem& problem) const {
    return alignment(problem) + Index{ghost_cells} * sy;
  }

  KOKKOS_FORCEINLINE_FUNCTION Index at(int k, int j, int i) const {
    return Index{j} * sy + Index{k} * sz + i;
  }

  /// The block's own columns, and so many before and after them.
  Columns columns(int before = 0, int after = 0) const {
    if (sy == 0) return {-before, nx + before + after, 0, 1};
    return {-before, nx + before + after, -before, ny + before + after};
  }

  /// Columns that are far enough from the ghosts to be worked on while those travel. Along x they
  /// start and end where a GPU's teams do.
  Columns interior() const {
    constexpr int team = 32;
    const Columns own = columns(-ghost_cells, -ghost_cells);
    return {team, (nx - ghost_cells) / team * team - team, own.y0, own.ny};
  }

  /// Those whose diagnosis these read. One more along x keeps the rows aligned.
  Columns around(const Columns& some, int after) const {
    constexpr int reach = ghost_cells - 1;
    const Columns wider{some.x0 - ghost_cells, some.nx + 2 * ghost_cells, some.y0, some.ny};
    return sy == 0 ? wider : Columns{wider.x0, wider.nx, some.y0 - reach, some.ny + reach + after};
  }
};

/// The places in fields at which a kernel meets new memory, as seen from cell 0. A CPU fetches them
/// early. They are only hints.
template <class... Pointers> auto streams_of(Pointers... fields) {
  return std::array<const std::remove_pointer_t<std::common_type_t<Pointers...>>*,
                    sizeof...(fields)>{fields...};
}

/// Something for each face of a cell.
template <class Real> struct Faces {
  Kokkos::Array<Real, axes> lower;
  Kokkos::Array<Real, axes> upper;
};

/// A value, or 0 in place of a negligible one.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION Real flushed(Real value) {
  return Kokkos::abs(value) < negligible_in<Real> ? 0 : value;
}

/// 1 / spacing along each axis, times a factor.
template <class Real>
Kokkos::Array<Real, axes> per_spacings(const Problem& problem, double factor = 1) {
  const auto along = [&](Axis axis) {
    return static_cast<Real>(factor * problem.per_spacing(axis));
  };
  return {along(along_z), along(along_y), along(along_x)};
}

}  // namespace squall::storm::tuned
