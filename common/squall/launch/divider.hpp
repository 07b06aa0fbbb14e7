#pragma once

#include <Kokkos_Core.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace squall {

/// The upper half of a product.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint32_t multiply_high(std::uint32_t a,
                                                                  std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}
KOKKOS_FORCEINLINE_FUNCTION constexpr std::uint64_t multiply_high(std::uint64_t a,
                                                                  std::uint64_t b) {
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32);
}

/// Divides by a fixed number with a multiplication and a shift (Granlund and Montgomery, 1994).
/// U is std::uint32_t or std::uint64_t. Divisor and dividend must leave U's top bit clear.
template <class U> class Divider {
public:
  Divider() = default;

  /// The divisor must not be 0.
  explicit Divider(U divisor) : shift_(static_cast<int>(std::bit_width(divisor - 1))) {
    const __uint128_t excess = (U{1} << shift_) - divisor;
    multiplier_ = static_cast<U>((excess << std::numeric_limits<U>::digits) / divisor + 1);
  }

  /// It is rounded down.
  KOKKOS_FORCEINLINE_FUNCTION U quotient(U dividend) const {
    return (multiply_high(dividend, multiplier_) + dividend) >> shift_;
  }

private:
  int shift_ = 0;
  U multiplier_ = 1;
};

}  // namespace squall
