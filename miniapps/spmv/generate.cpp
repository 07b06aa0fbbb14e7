#include <spmv/generate.hpp>

#include <spmv/blocked_box.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/math/digest.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace squall::spmv {
namespace {

/// Random bits that depend on the seed and on two coordinates alone.
struct Hash {
  std::uint64_t seed;

  std::uint64_t bits(std::int64_t a, std::int64_t b) const {
    return digest_bits(b, digest_bits(a, seed));
  }
  double value(std::int64_t a, std::int64_t b) const {
    return static_cast<double>(bits(a, b) >> 11) * 0x1p-52 - 1;
  }
};

BlockedBox box_of(const Recipe& recipe) {
  BlockedBox box{{}, recipe.blocks};
  for (int d = 0; d < 3; ++d) {
    box.sides[d] =
        static_cast<std::int64_t>(recipe.size) * (recipe.blocks_are_cubes ? box.blocks[d] : 1);
  }
  return box;
}

void add_stencil_row(std::int64_t row, const BlockedBox& box, int most_steps, Hash hash,
                     std::vector<Entry>& entries) {
  box.for_each_neighbour(box.cell_of(row), [&](const Point& other, std::int64_t steps) {
    if (steps <= most_steps)
      entries.push_back({row, box.index_of(other), hash.value(row, box.index_of(other))});
  });
}

/// The Laplacian with zeros outside the cube: -1 for each neighbour, and their full number on the
/// diagonal. With 27 points it is the matrix of HPCG.
void add_poisson_row(std::int64_t row, const BlockedBox& box, int points,
                     std::vector<Entry>& entries) {
  box.for_each_neighbour(box.cell_of(row), [&](const Point& other, std::int64_t steps) {
    if (steps <= 1 || points == 27)
      entries.push_back({row, box.index_of(other), steps == 0 ? points - 1.0 : -1.0});
  });
}

/// Each cell of a cube holds a node at a random place, joined to those of the neighbouring cells
/// that lie within 1.6 cells: about 15, as in a mesh of tetrahedra. Nodes are numbered in a random
/// order within each run of 256, which keeps a mesh's locality but leaves no constant offsets.
class Mesh {
public:
  Mesh(const BlockedBox& box, Hash hash) : box_(box), hash_(hash) {}

  void add_row(std::int64_t index, std::vector<Entry>& entries) const {
    const Point cell = box_.cell_of(index);
    const Point here = place(cell);
    const std::int64_t row = number(index);
    box_.for_each_neighbour(cell, [&](const Point& other, std::int64_t /*steps*/) {
      const Point there = place(other);
      std::int64_t squared = 0;
      for (int d = 0; d < 3; ++d) squared += (here[d] - there[d]) * (here[d] - there[d]);
      if (squared > reach * reach) return;
      const std::int64_t column = number(box_.index_of(other));
      entries.push_back({row, column, hash_.value(row, column)});
    });
  }

private:
  static constexpr std::int64_t cell_size = 1024;
  static constexpr std::int64_t reach = cell_size * 16 / 10;

  Point place(Point cell) const {
    std::uint64_t bits = hash_.bits(box_.plain_index_of(cell), -1);
    for (int d = 0; d < 3; ++d, bits /= cell_size)
      cell[d] = cell[d] * cell_size + static_cast<std::int64_t>(bits % cell_size);
    return cell;
  }

  /// Odd multiples and shifted exclusive-ors each permute the numbers below 256.
  std::int64_t number(std::int64_t index) const {
    if ((index | 255) >= box_.cells()) return index;
    std::uint64_t key = hash_.bits(index >> 8, -2);
    auto low = static_cast<std::uint64_t>(index);
    for (int round = 0; round < 3; ++round, key >>= 16) {
      low = (low * (key | 1) + (key >> 8)) & 255;
      low ^= low >> 4;
    }
    return (index & ~std::int64_t{255}) | static_cast<std::int64_t>(low);
  }

  BlockedBox box_;
  Hash hash_;
};

/// R-MAT (Chakrabarti et al., 2004): an edge picks quadrants with odds 0.57, 0.19, 0.19 and 0.05.
/// If the number of rows is no power of two, the matrix of the next one is folded to fit.
Entry rmat_edge(std::int64_t edge, std::int64_t rows, Hash hash) {
  Entry entry{0, 0, hash.value(edge, -1)};
  std::uint64_t bits = 0;
  for (int level = 0; std::int64_t{1} << level < rows; ++level, bits >>= 16) {
    if (level % 4 == 0) bits = hash.bits(edge, level);
    const std::uint64_t percent = (bits & 0xffff) * 100 >> 16;
    const int quadrant = static_cast<int>(percent >= 57) + static_cast<int>(percent >= 76) +
                         static_cast<int>(percent >= 95);
    entry.row = 2 * entry.row + quadrant / 2;
    entry.column = 2 * entry.column + quadrant % 2;
  }
  return {entry.row % rows, entry.column % rows, entry.value};
}

}  // namespace

std::int64_t Recipe::rows() const {
  return kind == "rmat" ? std::llround(std::exp2(size)) : box_of(*this).cells();
}

std::optional<Recipe> parse_recipe(const std::string& recipe) {
  const std::size_t colon = recipe.find(':');
  const std::string kind = recipe.substr(0, colon);
  const double size = parse_real(recipe.substr(colon + 1)).value_or(0);
  constexpr std::array cubes{"stencil7", "stencil27", "poisson7", "poisson27", "mesh"};
  const bool is_cube = std::find(cubes.begin(), cubes.end(), kind) != cubes.end();
  const double most = is_cube && size == std::floor(size) ? 100000 : kind == "rmat" ? 40 : 0;
  return size >= 1 && size <= most ? std::optional(Recipe{kind, size}) : std::nullopt;
}

Matrix generate(const std::string& recipe, std::uint64_t seed, const Communicator& comm) {
  const auto parsed = parse_recipe(recipe);
  if (!parsed) fail("\"", recipe, "\" ", recipe_rule);
  return generate(*parsed, seed, comm);
}

Matrix generate(const Recipe& recipe, std::uint64_t seed, const Communicator& comm) {
  const ScopedTimer timer("generate", Fence::no);
  const std::string& kind = recipe.kind;
  const BlockedBox box = box_of(recipe);
  const std::int64_t rows = recipe.rows();
  const int a_row = recipe.entries_a_row();
  const MatrixShape shape{rows, rows};
  require_room(comm, text("the matrix ", kind, ':', recipe.size), shape,
               static_cast<double>(rows * a_row));

  const Hash hash{seed};
  const Interval own = share_of(rows, comm.size(), comm.rank());
  std::vector<Entry> entries;
  entries.reserve(own.size * a_row);
  for (std::int64_t item = own.first; item < own.end(); ++item) {
    if (kind == "rmat") {
      for (std::int64_t edge = item * a_row; edge < (item + 1) * a_row; ++edge)
        entries.push_back(rmat_edge(edge, rows, hash));
    } else if (kind == "mesh") {
      Mesh(box, hash).add_row(item, entries);
    } else if (kind.starts_with("poisson")) {
      add_poisson_row(item, box, a_row, entries);
    } else {
      add_stencil_row(item, box, a_row == 7 ? 1 : 3, hash, entries);
    }
  }
  return assemble(shape, std::move(entries), comm);
}

}  // namespace squall::spmv
