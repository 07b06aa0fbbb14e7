#pragma once

// The direct tests of memory, links and cores. No Kokkos shows through here.

#include <squall/comm/device_messages.hpp>

#include <functional>

namespace squall::accept {

enum class Memory : std::uint8_t { device, host };

/// Fills `bytes` of memory with a pattern that depends on the address and the seed, and then with
/// its complement, and returns how many words read back wrong. It calls `go_on` after each GiB,
/// and stops early if that says no.
std::int64_t test_memory(Memory memory, double bytes, std::uint64_t seed,
                         const std::function<bool()>& go_on);

enum class Route : std::uint8_t { within_device, within_host, to_device, to_host };

struct Copied {
  double seconds;  ///< of the copy alone
  std::int64_t wrong_words;
};

/// A function that writes the pattern of a seed, copies it along the route, and verifies it where
/// it has arrived. Transfers to and from the device use pinned memory.
std::function<Copied(std::uint64_t seed)> make_copier(Route route, double bytes);

/// Collective over the two ranks. They trade `words` 64-bit words through the halo exchange. Gives
/// the best time of one exchange, and the wrong words that have arrived here in all of them.
/// Pairs that are `together` in a communicator begin each exchange at once, and the slowest counts.
Copied test_link(const Communicator& comm, int partner, std::int64_t words, int repeats,
                 const Communicator* together = nullptr);

/// The same through NCCL, without `together`.
Copied test_link(const Communicator& comm, const DeviceMessages& nccl, int partner,
                 std::int64_t words, int repeats);

/// Calls `work` with the address of the words in that memory, and leaves them as it has.
void with_words_in(Memory memory, std::vector<std::uint64_t>& words,
                   const std::function<void(std::uint64_t*)>& work);

/// The share of a short time in which the threads that this rank needs really had a core.
double core_share();

/// A load that keeps the arithmetic units and the memory busy at once, and so draws full power.
///
/// It applies v = 1.99 - v^2 again and again to each value of an array. The map is chaotic, so all
/// bits toggle, and an error in one grows. A fused multiply-add has the same result on every
/// machine, so the digest of a cycle depends only on the seed, the count and the type.
struct Burn {
  static constexpr int passes = 8;   ///< over the array in a cycle
  static constexpr int rounds = 64;  ///< of the map in a pass

  /// A function that runs one cycle, and returns a digest of every value after every pass. The
  /// digest is computed on the device. `count` is a multiple of 1024, and T is float or double.
  template <class T>
  static std::function<std::uint64_t(std::uint64_t seed)> make(std::int64_t count);

  static double flops(std::int64_t count) {
    return 2.0 * passes * rounds * static_cast<double>(count);
  }
};

}  // namespace squall::accept
