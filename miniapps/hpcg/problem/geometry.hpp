#pragma once

#include <squall/runtime/anywhere.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace squall::hpcg {

using Point = std::array<std::int64_t, 3>;  ///< x, y and z

inline constexpr int levels = 4;

SQUALL_ANYWHERE constexpr std::int64_t volume(const Point& sides) {
  return sides[0] * sides[1] * sides[2];
}

/// The points of a box are numbered with x fastest.
SQUALL_ANYWHERE constexpr std::int64_t index_in(const Point& sides, const Point& point) {
  return (point[2] * sides[1] + point[1]) * sides[0] + point[0];
}

/// The inverse, for a box of under 2^31 points.
SQUALL_ANYWHERE constexpr Point point_in(const Point& sides, std::int64_t index) {
  const auto nx = static_cast<unsigned>(sides[0]);
  const auto ny = static_cast<unsigned>(sides[1]);
  const auto n = static_cast<unsigned>(index);
  return {n % nx, n / nx % ny, n / nx / ny};
}

/// One rank's box of points, within a box of ranks.
struct Geometry {
  Point sides;
  Point ranks{1, 1, 1};
  Point at{};

  SQUALL_ANYWHERE std::int64_t rows() const { return volume(sides); }
  SQUALL_ANYWHERE Point whole() const {
    return {sides[0] * ranks[0], sides[1] * ranks[1], sides[2] * ranks[2]};
  }
  /// The point of a row, in the whole grid.
  SQUALL_ANYWHERE Point point_of(std::int64_t row) const {
    const Point own = point_in(sides, row);
    return {at[0] * sides[0] + own[0], at[1] * sides[1] + own[1], at[2] * sides[2] + own[2]};
  }

  /// That of a level, of which 0 is the finest.
  Geometry on_level(int level) const {
    return {{sides[0] >> level, sides[1] >> level, sides[2] >> level}, ranks, at};
  }
  // Of the whole matrix.
  std::int64_t all_rows() const { return volume(whole()); }
  std::int64_t all_entries() const {
    const Point g = whole();
    return (3 * g[0] - 2) * (3 * g[1] - 2) * (3 * g[2] - 2);
  }
};

/// As in "104 x 104 x 96".
std::string box_text(const Point& sides);

}  // namespace squall::hpcg
