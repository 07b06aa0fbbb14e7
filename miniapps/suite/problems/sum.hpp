#pragma once

#include <array>
#include <cstdint>

namespace squall::suite {

/// The first values of `squall-squaresum --data random`.
struct Terms {
  std::int64_t count;
  double exact_sum;  ///< of their squares, rounded to nearest
};

inline constexpr std::array<Terms, 3> sum_terms{{{std::int64_t{1} << 25, 0x1.554dc105c30d2p+23},
                                                 {std::int64_t{1} << 28, 0x1.55543c47d6bd4p+26},
                                                 {std::int64_t{1} << 31, 0x1.555586e53efb1p+29}}};

}  // namespace squall::suite
