#pragma once

#include <squall/comm/gpu_aware.hpp>

namespace squall::accept {

/// Fills `bytes` of device memory with a pattern that depends on the address and the seed, and then
/// with its complement, and returns how many words read back wrong.
std::int64_t test_memory(double bytes, std::uint64_t seed);

struct LinkResult {
  double seconds;  ///< the best time for one exchange
  bool corrupt;    ///< what arrived here was not what the sender should have sent
};

/// Collective. Each rank sends `words` 64-bit words to rank + distance through the halo exchange.
LinkResult test_link(const Communicator& comm, HaloPath path, int distance, std::int64_t words,
                     int repeats);

}  // namespace squall::accept
