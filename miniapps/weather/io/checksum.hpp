#pragma once

#include <squall/app/report/result.hpp>

namespace squall::weather {

/// The 64-bit FNV-1a hash of some text, in hexadecimal. Stored files depend on this definition.
inline std::string checksum_of(const std::string& words) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : words) hash = (hash ^ byte) * 0x100000001B3U;
  return digest_text(hash);
}

}  // namespace squall::weather
