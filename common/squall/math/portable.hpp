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
