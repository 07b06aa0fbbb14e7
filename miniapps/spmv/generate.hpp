#pragma once

#include <spmv/matrix.hpp>

#include <optional>

namespace squall::spmv {

struct Recipe {
  std::string kind;
  double size;             ///< the side of a cube, or a graph's scale, which need not be whole
  std::int64_t cubes = 1;  ///< that are stacked, and joined at their faces

  std::int64_t rows() const;
  int entries_a_row() const { return kind.ends_with("27") ? 27 : kind.ends_with("7") ? 7 : 16; }
};

inline constexpr const char* recipe_rule =
    "must be stencil7:N, stencil27:N, poisson7:N, poisson27:N or mesh:N with N from 1 to 100000, "
    "or rmat:SCALE with SCALE from 1 to 40";

std::optional<Recipe> parse_recipe(const std::string& recipe);

/// Collective. The matrix is the same on any number of ranks. Its values are random, in [-1, 1),
/// except in the Poisson matrices.
Matrix generate(const Recipe& recipe, std::uint64_t seed, const Communicator& comm);
Matrix generate(const std::string& recipe, std::uint64_t seed, const Communicator& comm);

}  // namespace squall::spmv
