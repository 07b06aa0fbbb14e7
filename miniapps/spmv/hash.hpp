#pragma once

#include <squall/math/digest.hpp>

namespace squall::spmv {

/// Random bits that depend on the seed and on two coordinates alone.
struct Hash {
  std::uint64_t seed;

  SQUALL_ANYWHERE std::uint64_t bits(std::int64_t a, std::int64_t b) const {
    return digest_bits(b, digest_bits(a, seed));
  }
  /// In [-1, 1).
  SQUALL_ANYWHERE double value(std::int64_t a, std::int64_t b) const {
    return static_cast<double>(static_cast<std::int64_t>(bits(a, b) >> 11)) * 0x1p-52 - 1;
  }
};

}  // namespace squall::spmv
