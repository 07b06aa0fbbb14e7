#pragma once

// Most of a storm's air has no condensed water. On a CPU, its transport skips each row whose
// stencils hold only zeros, since all its fluxes are zero too.

#include <storm/tuned/block.hpp>

#include <bit>

namespace squall::storm::tuned {

/// Follows a thread from slab to slab, and looks at each row of a field once.
class ClearRows {
public:
  /// Moves to the `count` columns that start at `first`, on the floor. With `follows`, it was last
  /// at the same columns of the slab before.
  template <class Real>
  void move_to(const Block& block, const Real* first, int count, bool follows) {
    nz_ = block.nz;
    const bool is_flat = block.sy == 0;  // Its one slab is also all those around it.
    const unsigned newest = is_flat ? all : 1;
    if (!follows) std::fill_n(history_.begin(), nz_, 0);
    for (int slab = follows || is_flat ? reach : -reach; slab <= reach; ++slab) {
      for (int k = 0; k < nz_; ++k) {
        const bool is_filled = has_any(first + block.at(k, slab, -reach), count + 2 * reach);
        history_[k] = (history_[k] << 1U | (is_filled ? newest : 0)) & all;
      }
    }
  }

  bool is_clear(int k) const {
    unsigned filled = history_[k];
    for (int n = std::max(k - reach, 0); n <= std::min(k + reach, nz_ - 1); ++n)
      filled |= history_[n] & own;
    return filled == 0;
  }

private:
  static constexpr int reach = ghost_cells - 1;
  static constexpr unsigned own = 1U << reach;
  static constexpr unsigned all = (1U << (2 * reach + 1)) - 1;

  template <class Real> static bool has_any(const Real* values, int count) {
    using Bits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;
    if (values[0] != 0) return true;
    Bits bits = 0;
    for (int i = 0; i < count; ++i) bits |= std::bit_cast<Bits>(values[i]);
    return bits != 0;
  }

  int nz_ = 0;
  // For each level, a bit for each slab within reach, which is set if its row holds anything.
  std::array<std::uint8_t, most_levels> history_{};
};

}  // namespace squall::storm::tuned
