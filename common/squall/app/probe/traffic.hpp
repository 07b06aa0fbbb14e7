#pragma once

#include <cstdint>

namespace squall {

/// A kernel copies if it writes about as much as it reads. If it writes little, it is reading.
enum class Access : std::uint8_t { reading, copying };

/// A part of the bytes that a run moves. Its kind and its reach decide how fast it can go.
struct Traffic {
  Access access;
  double working_bytes;  ///< among which it moves on one rank, and which may fit in a cache
  double share = 1;      ///< of all the bytes
};

}  // namespace squall
