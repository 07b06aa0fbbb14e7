#pragma once

#include <spmv/blocked_box.hpp>
#include <spmv/matrix.hpp>

#include <array>
#include <optional>

namespace squall::spmv {

struct Recipe {
  std::string kind;
  double size;  ///< the side of a cube, or a graph's scale, which need not be whole
  /// A grid's cells are numbered block by block, with so many blocks along x, y and z. As many
  /// ranks then have a block each, with neighbours in all directions.
  std::array<std::int64_t, 3> blocks{1, 1, 1};
  bool blocks_are_cubes = false;  ///< whether each block has that side, and not the whole grid

  BlockedBox box() const;
  std::int64_t rows() const;
  int entries_a_row() const { return kind.ends_with("27") ? 27 : kind.ends_with("7") ? 7 : 16; }
};

inline constexpr const char* recipe_rule =
    "must be stencil7:N, stencil27:N, poisson7:N, poisson27:N or mesh:N with N from 1 to 100000, "
    "or rmat:SCALE with SCALE from 1 to 40";

std::optional<Recipe> parse_recipe(const std::string& recipe);

/// Collective. The matrix is the same on any number of ranks. Its values are random, in [-1, 1),
/// except in the Poisson matrices.
DeviceMatrix generate(const Recipe& recipe, std::uint64_t seed, const Communicator& comm);
DeviceMatrix generate(const std::string& recipe, std::uint64_t seed, const Communicator& comm);

/// Some rows of any of them but a graph. No other rank takes part.
DeviceMatrix grid_matrix(const Recipe& recipe, std::uint64_t seed, Interval own);

}  // namespace squall::spmv
