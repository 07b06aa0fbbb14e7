#include <spmv/generate.hpp>

#include <spmv/hash.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/runtime/host_threads.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace squall::spmv {
namespace {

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

Matrix graph_matrix(std::int64_t rows, int a_row, Hash hash, const Communicator& comm) {
  const Interval own = share_of(rows, comm.size(), comm.rank());
  std::vector<Entry> entries(own.size * a_row);
  const int shares = host_threads();
  for_each_on_host(shares, [&](std::int64_t share) {
    const Interval some = share_of(std::ssize(entries), shares, share);
    for (std::int64_t n = some.first; n < some.end(); ++n)
      entries[n] = rmat_edge(own.first * a_row + n, rows, hash);
  });
  return assemble({rows, rows}, std::move(entries), comm);
}

}  // namespace

BlockedBox Recipe::box() const {
  BlockedBox whole{{}, blocks};
  for (int d = 0; d < 3; ++d)
    whole.sides[d] = static_cast<std::int64_t>(size) * (blocks_are_cubes ? blocks[d] : 1);
  return whole;
}

std::int64_t Recipe::rows() const {
  return kind == "rmat" ? std::llround(std::exp2(size)) : box().cells();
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

DeviceMatrix generate(const std::string& recipe, std::uint64_t seed, const Communicator& comm) {
  const auto parsed = parse_recipe(recipe);
  if (!parsed) fail("\"", recipe, "\" ", recipe_rule);
  return generate(*parsed, seed, comm);
}

DeviceMatrix generate(const Recipe& recipe, std::uint64_t seed, const Communicator& comm) {
  const ScopedTimer timer("generate", Fence::no);
  const std::int64_t rows = recipe.rows();
  const int a_row = recipe.entries_a_row();
  const bool is_graph = recipe.kind == "rmat";
  require_room(comm, text("the matrix ", recipe.kind, ':', recipe.size), {rows, rows},
               static_cast<double>(rows * a_row), /*is_assembled=*/is_graph);
  if (is_graph) return graph_matrix(rows, a_row, {seed}, comm);
  DeviceMatrix matrix = Matrix();
  comm.all_succeed(
      [&] { matrix = grid_matrix(recipe, seed, share_of(rows, comm.size(), comm.rank())); });
  return matrix;
}

}  // namespace squall::spmv
