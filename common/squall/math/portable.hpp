#pragma once

#include <squall/runtime/traits.hpp>

#include <cstdint>

/// Elementary functions built from operations that IEEE 754 defines exactly, so that they give the
/// same bits everywhere, which math libraries do not. They are accurate to a few units in the last
/// place. Compile their callers without floating-point contraction.
namespace squall::portable {

/// 2^exponent, for exponents from -1022 to 1023.
KOKKOS_INLINE_FUNCTION double power_of_two(int exponent) {
  return Kokkos::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

/// floor(log2 |x|) of a normal number; -1023 for smaller ones, and 1024 for infinity and NaN.
KOKKOS_INLINE_FUNCTION int exponent_of(double x) {
  return static_cast<int>(Kokkos::bit_cast<std::uint64_t>(x) >> 52 & 0x7ff) - 1023;
}

/// The double nearest to ln 2, and what that lacks.
inline constexpr double ln2_high = 0x1.62e42fefa39efp-1;
inline constexpr double ln2_low = 0x1.abc9e3b39803fp-56;

/// For |x| up to 700.
KOKKOS_INLINE_FUNCTION double exp(double x) {
  const double doublings = Kokkos::floor(x / ln2_high + 0.5);
  const double rest = Kokkos::fma(-doublings, ln2_low, Kokkos::fma(-doublings, ln2_high, x));
  double sum = 1;
  SQUALL_UNROLL
  for (int n = 14; n > 0; --n) sum = Kokkos::fma(sum, rest * (1.0 / n), 1.0);
  return sum * power_of_two(static_cast<int>(doublings));
}

/// For positive normal x.
KOKKOS_INLINE_FUNCTION double log(double x) {
  const int doublings = exponent_of(x * Kokkos::numbers::sqrt2);
  const double near_one = x * power_of_two(-doublings);
  const double s = (near_one - 1) / (near_one + 1);  // log(near_one) = 2 atanh(s)
  double sum = 0;
  SQUALL_UNROLL
  for (int n = 23; n > 0; n -= 2) sum = Kokkos::fma(sum, s * s, 2.0 / n);
  const double whole = doublings;
  return Kokkos::fma(whole, ln2_high, Kokkos::fma(s, sum, whole * ln2_low));
}

/// For positive x. The error grows with |y log x|.
KOKKOS_INLINE_FUNCTION double pow(double x, double y) {
  return portable::exp(y * portable::log(x));
}

/// The same in single precision. An x outside the range from -87 to 88 counts as the nearer end.
KOKKOS_INLINE_FUNCTION float expf(float x) {
  constexpr float high = 0x1.62e43p-1F;
  constexpr auto low = static_cast<float>(ln2_high - high);
  constexpr float shift = 0x1.8p23F + 127;  // It rounds to a whole number, in the lowest bits.
  x = x < -87 ? -87 : x;
  x = x > 88 ? 88 : x;
  const float shifted = Kokkos::fma(x, Kokkos::numbers::log2e_v<float>, shift);
  const float doublings = shifted - shift;
  const float rest = Kokkos::fma(-doublings, low, Kokkos::fma(-doublings, high, x));
  constexpr float inverse_factorials[]{1, 1, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720};
  float sum = 1.F / 5040;
  SQUALL_UNROLL
  for (int n = 6; n >= 0; --n) sum = Kokkos::fma(sum, rest, inverse_factorials[n]);
  return sum * Kokkos::bit_cast<float>(Kokkos::bit_cast<std::uint32_t>(shifted) << 23U);
}

/// For positive normal x.
KOKKOS_INLINE_FUNCTION float logf(float x) {
  constexpr std::int32_t root_of_half = 0x3f3504f3;
  const auto above = static_cast<std::int32_t>(Kokkos::bit_cast<std::uint32_t>(x) - root_of_half);
  const auto near_one = Kokkos::bit_cast<float>((above & 0x7fffff) + root_of_half);
  const float s = (near_one - 1) / (near_one + 1);
  float sum = 2.F / 9;
  SQUALL_UNROLL
  for (int n = 7; n > 0; n -= 2) sum = Kokkos::fma(sum, s * s, 2.F / static_cast<float>(n));
  return Kokkos::fma(static_cast<float>(above >> 23), Kokkos::numbers::ln2_v<float>, s * sum);
}

/// cos(pi x / 2) for |x| up to 1.
KOKKOS_INLINE_FUNCTION double cos_quarter_turns(double x) {
  const double angle = (1 - Kokkos::abs(x)) * (Kokkos::numbers::pi / 2);
  double sum = 1;  // sin(angle) / angle
  SQUALL_UNROLL
  for (int n = 22; n > 0; n -= 2)
    sum = Kokkos::fma(sum, angle * angle * (-1.0 / (n * (n + 1))), 1.0);
  return angle * sum;
}

}  // namespace squall::portable
