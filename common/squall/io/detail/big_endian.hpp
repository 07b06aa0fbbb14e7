#pragma once

#include <squall/runtime/anywhere.hpp>

#include <bit>
#include <cstdint>

namespace squall::detail {

static_assert(std::endian::native == std::endian::little);

// Between the order of the bytes in memory and that in a NetCDF file, in either direction.
// Compilers make one instruction of each.

SQUALL_ANYWHERE constexpr std::uint32_t big_endian(std::uint32_t word) {
  return word << 24 | (word & 0xFF00U) << 8 | (word >> 8 & 0xFF00U) | word >> 24;
}

SQUALL_ANYWHERE constexpr std::uint64_t big_endian(std::uint64_t word) {
  return std::uint64_t{big_endian(static_cast<std::uint32_t>(word))} << 32 |
         big_endian(static_cast<std::uint32_t>(word >> 32));
}

}  // namespace squall::detail
