// The matrices on a box of cells are made on the device, in two passes. The first notes which of
// the 27 cells around each cell it is joined to, and the second fills the rows.

#include <spmv/blocked_box.hpp>
#include <spmv/generate.hpp>
#include <spmv/hash.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>

namespace squall::spmv {
namespace generating {

/// The 27 cells around a cell, of which x is the fastest.
class Neighbourhood {
public:
  KOKKOS_FORCEINLINE_FUNCTION Neighbourhood(const BlockedBox& box, Index index)
      : box_(box), index_(index), cell_(box.cell_of(index)) {
    for (int d = 0; d < 3; ++d) {
      const Interval block = box.block_around(d, cell_[d]);
      sides_[d] = block.size;
      is_in_block_ = is_in_block_ && (cell_[d] > block.first || cell_[d] == 0) &&
                     (cell_[d] + 1 < block.end() || cell_[d] + 1 == box.sides[d]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static int step(int n, int d) {
    return (d == 0 ? n : d == 1 ? n / 3 : n / 9) % 3 - 1;
  }

  /// A bit for each of them that lies inside the box.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t inside() const {
    constexpr std::uint32_t lowest[]{0111111111, 0007007007, 0000000777};
    std::uint32_t all = (1U << 27) - 1;
    for (int d = 0, apart = 1; d < 3; ++d, apart *= 3) {
      if (cell_[d] == 0) all &= ~lowest[d];
      if (cell_[d] + 1 == box_.sides[d]) all &= ~(lowest[d] << 2 * apart);
    }
    return all;
  }

  KOKKOS_FORCEINLINE_FUNCTION Index index(int n) const {
    if (is_in_block_)
      return index_ + (step(n, 2) * sides_[1] + step(n, 1)) * sides_[0] + step(n, 0);
    return box_.index_of({cell_[0] + step(n, 0), cell_[1] + step(n, 1), cell_[2] + step(n, 2)});
  }

private:
  const BlockedBox& box_;
  Index index_;
  Point cell_;
  Point sides_{};  // of its block
  bool is_in_block_ = true;
};

/// Its values are random, or those of the Laplacian with zeros outside the box: -1 for each
/// neighbour, and their full number on the diagonal. With 27 points that is the matrix of HPCG.
struct Stencil {
  Hash hash;
  int points;
  bool is_poisson;

  KOKKOS_FORCEINLINE_FUNCTION static Index number(Index index) { return index; }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t joined(const Neighbourhood& around) const {
    constexpr std::uint32_t star = 0020272020;
    return points == 7 ? around.inside() & star : around.inside();
  }
  KOKKOS_FORCEINLINE_FUNCTION double value(Index row, Index column) const {
    return !is_poisson ? hash.value(row, column) : row == column ? points - 1.0 : -1.0;
  }
};

/// Each cell holds a node at a random place, joined to those of the neighbouring cells that lie
/// within 1.6 cells: about 15, as in a mesh of tetrahedra. Nodes are numbered in a random order
/// within each run of 256, which keeps a mesh's locality but leaves no constant offsets.
struct Mesh {
  static constexpr int cell_size = 1024;
  static constexpr int reach = cell_size * 16 / 10;

  BlockedBox box;
  Hash hash;
  // Those of this rank's cells are worked out once.
  Interval known{};
  const std::uint32_t* places = nullptr;
  const std::uint8_t* low_numbers = nullptr;

  /// Ten bits for each axis.
  KOKKOS_FUNCTION std::uint32_t new_place(Index index) const {
    return static_cast<std::uint32_t>(hash.bits(box.plain_index_of(box.cell_of(index)), -1));
  }

  /// Odd multiples and shifted exclusive-ors each permute the numbers below 256.
  KOKKOS_FUNCTION std::uint8_t new_low_number(Index index) const {
    auto low = static_cast<std::uint64_t>(index);
    if ((index | 255) >= box.cells()) return static_cast<std::uint8_t>(low);
    std::uint64_t key = hash.bits(index >> 8, -2);
    for (int round = 0; round < 3; ++round, key >>= 16) {
      low = (low * (key | 1) + (key >> 8)) & 255;
      low ^= low >> 4;
    }
    return static_cast<std::uint8_t>(low);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool knows(Index index) const {
    return static_cast<std::uint64_t>(index - known.first) < static_cast<std::uint64_t>(known.size);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t place(Index index) const {
    return knows(index) ? places[index - known.first] : new_place(index);
  }
  KOKKOS_FORCEINLINE_FUNCTION Index number(Index index) const {
    return (index & ~Index{255}) |
           (knows(index) ? low_numbers[index - known.first] : new_low_number(index));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t joined(const Neighbourhood& around) const {
    const std::uint32_t inside = around.inside();
    const std::uint32_t here = place(around.index(13));
    std::uint32_t near = 0;
    SQUALL_UNROLL
    for (int n = 0; n < 27; ++n) {
      if ((inside >> n & 1) == 0) continue;
      const std::uint32_t there = place(around.index(n));
      int squared = 0;
      SQUALL_UNROLL
      for (int d = 0; d < 3; ++d) {
        const int apart = Neighbourhood::step(n, d) * cell_size +
                          static_cast<int>(there >> 10 * d & 1023) -
                          static_cast<int>(here >> 10 * d & 1023);
        squared += apart * apart;
      }
      near |= static_cast<std::uint32_t>(squared <= reach * reach) << n;
    }
    return near;
  }

  KOKKOS_FORCEINLINE_FUNCTION double value(Index row, Index column) const {
    return hash.value(row, column);
  }
};

/// Fills a row from the neighbours that its mask has, with rising columns.
template <class Kind>
KOKKOS_FORCEINLINE_FUNCTION void fill_row(const Kind& kind, const Neighbourhood& around,
                                          std::uint32_t mask, Index row, Index* columns,
                                          double* values) {
  Index found[27];
  int count = 0;
  for (; mask != 0; mask &= mask - 1)
    found[count++] = kind.number(around.index(Kokkos::countr_zero(mask)));
  // Counting the smaller ones has no branch that a processor could guess wrong.
  for (int n = 0; n < count; ++n) {
    int place = 0;
    for (int other = 0; other < count; ++other) place += found[other] < found[n] ? 1 : 0;
    columns[place] = found[n];
    values[place] = kind.value(row, found[n]);
  }
}

/// `cells` are those whose rows may be this rank's.
template <class Kind>
DeviceMatrix matrix_of(const Kind& kind, const BlockedBox& box, Interval own, Interval cells) {
  const Array<std::uint32_t*> masks(uninitialized("squall::spmv::masks"), own.size);
  const Array<Index*> starts(uninitialized("squall::spmv::starts"), own.size + 1);
  parallel_for(
      "squall::spmv::join_cells", cells.size, KOKKOS_LAMBDA(Index n) {
        const Index row = kind.number(cells.first + n) - own.first;
        if (row >= 0 && row < own.size)
          masks(row) = kind.joined(Neighbourhood(box, cells.first + n));
      });
  Index entries = 0;
  Kokkos::parallel_scan(
      "squall::spmv::count_entries", Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, own.size + 1),
      KOKKOS_LAMBDA(Index row, Index & before, bool is_final) {
        if (is_final) starts(row) = before;
        if (row < own.size) before += Kokkos::popcount(masks(row));
      },
      entries);
  const Array<Index*> columns(uninitialized("squall::spmv::columns"), entries);
  const Array<double*> values(uninitialized("squall::spmv::values"), entries);
  parallel_for(
      "squall::spmv::fill_rows", cells.size, KOKKOS_LAMBDA(Index n) {
        const Index row = kind.number(cells.first + n) - own.first;
        if (row < 0 || row >= own.size) return;
        fill_row(kind, Neighbourhood(box, cells.first + n), masks(row), own.first + row,
                 columns.data() + starts(row), values.data() + starts(row));
      });
  Kokkos::fence("squall::spmv::generate");
  return {{box.cells(), box.cells()},
          own,
          DeviceSpan<Index>::of(starts),
          DeviceSpan<Index>::of(columns),
          DeviceValues::of(values)};
}

DeviceMatrix mesh_matrix(const BlockedBox& box, Hash hash, Interval own) {
  const Index first = own.first & ~Index{255};
  const Interval cells{first, std::min(box.cells(), (own.end() + 255) & ~Index{255}) - first};
  const Array<std::uint32_t*> places(uninitialized("squall::spmv::places"), cells.size);
  const Array<std::uint8_t*> low_numbers(uninitialized("squall::spmv::numbers"), cells.size);
  const Mesh mesh{box, hash, cells, places.data(), low_numbers.data()};
  parallel_for(
      "squall::spmv::place_nodes", cells.size, KOKKOS_LAMBDA(Index n) {
        places(n) = mesh.new_place(first + n);
        low_numbers(n) = mesh.new_low_number(first + n);
      });
  return matrix_of(mesh, box, own, cells);
}

}  // namespace generating

DeviceMatrix grid_matrix(const Recipe& recipe, std::uint64_t seed, Interval own) {
  if (recipe.kind == "mesh") return generating::mesh_matrix(recipe.box(), {seed}, own);
  const generating::Stencil stencil{
      {seed}, recipe.entries_a_row(), recipe.kind.starts_with("poisson")};
  return generating::matrix_of(stencil, recipe.box(), own, own);
}

}  // namespace squall::spmv
