#pragma once

#include <squall/comm/decomposition.hpp>
#include <squall/runtime/anywhere.hpp>

#include <algorithm>
#include <array>

namespace squall::spmv {

using Point = std::array<std::int64_t, 3>;  ///< x, y and z

/// A box of cells that is cut into nearly equal blocks. The cells are numbered block by block, and
/// x is fastest both among the blocks and within one.
struct BlockedBox {
  Point sides;
  Point blocks{1, 1, 1};  ///< along each axis, and no more than its cells

  SQUALL_ANYWHERE std::int64_t cells() const { return sides[0] * sides[1] * sides[2]; }

  /// The number that a cell would have in a box of one block.
  SQUALL_ANYWHERE std::int64_t plain_index_of(const Point& cell) const {
    return (cell[2] * sides[1] + cell[1]) * sides[0] + cell[0];
  }

  SQUALL_ANYWHERE std::int64_t index_of(const Point& cell) const {
    const Interval x = block_around(0, cell[0]);
    const Interval y = block_around(1, cell[1]);
    const Interval z = block_around(2, cell[2]);
    const std::int64_t before =
        (z.first * sides[1] + y.first * z.size) * sides[0] + x.first * y.size * z.size;
    return before + ((cell[2] - z.first) * y.size + cell[1] - y.first) * x.size + cell[0] - x.first;
  }

  SQUALL_ANYWHERE Point cell_of(std::int64_t index) const {
    const Interval z = block_around(2, index / (sides[0] * sides[1]));
    index -= z.first * sides[0] * sides[1];
    const Interval y = block_around(1, index / (sides[0] * z.size));
    index -= y.first * sides[0] * z.size;
    const Interval x = block_around(0, index / (y.size * z.size));
    index -= x.first * y.size * z.size;
    return {x.first + index % x.size, y.first + index / x.size % y.size,
            z.first + index / x.size / y.size};
  }

  /// The part of share_of() that holds this place along an axis.
  SQUALL_ANYWHERE Interval block_around(int axis, std::int64_t place) const {
    if (blocks[axis] == 1) return {0, sides[axis]};
    const std::int64_t least = sides[axis] / blocks[axis];
    const std::int64_t longer = sides[axis] % blocks[axis];
    const std::int64_t part = std::max(place / (least + 1), (place - longer) / least);
    return share_of(sides[axis], blocks[axis], part);
  }
};

}  // namespace squall::spmv
