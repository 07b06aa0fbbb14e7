#pragma once

#include <squall/runtime/anywhere.hpp>

#include <cstdint>

namespace squall {

/// Scrambles 64 bits, one to one (the finaliser of SplitMix64).
SQUALL_ANYWHERE constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

/// A digest is the sum, modulo 2^64, of this term over all values. Sums commute, so it does not
/// depend on the split, and a change to any one value always changes it. Stored files
/// depend on this definition.
SQUALL_ANYWHERE constexpr std::uint64_t digest_bits(std::uint64_t position, std::uint64_t bits) {
  return scramble(scramble((position + 1) * 0x9E3779B97F4A7C15U) ^ bits);
}

/// All NaNs count as one value, since processors differ in the NaN that they make.
SQUALL_ANYWHERE std::uint64_t digest_term(std::uint64_t position, double value) {
  return digest_bits(
      position, value == value ? __builtin_bit_cast(std::uint64_t, value) : 0x7FF8000000000000U);
}

}  // namespace squall
