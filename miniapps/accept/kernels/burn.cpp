// The soak's load. Each value that a pass stores is read by the next one, which adds its bits to a
// checksum. So the check costs no pass of its own, and the device never has lighter work to do.

#include <accept/probes.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>

namespace squall::accept {
namespace {

template <class T> struct BurnPass {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

  // Independent chains fill the pipelines. On a GPU, neighbouring threads take neighbouring values.
  // On a CPU, an item's values lie side by side, and fill eight vector registers of 256 bits.
  static constexpr int chains = ExecTraits<>::is_gpu ? 32 / sizeof(T) : 256 / sizeof(T);
  static constexpr int stride = ExecTraits<>::is_gpu ? 128 : 1;

  T* values;
  std::uint64_t seed;
  bool starts;  // It makes its values from the seed, instead of reading them.
  bool ends;    // It adds its results to the checksum, instead of storing them.

  KOKKOS_FUNCTION void operator()(Index item, std::uint64_t& checksum) const {
    const Index first = item / stride * (stride * chains) + item % stride;
    T v[chains];
    if (starts) {
      for (int c = 0; c < chains; ++c) v[c] = start_value(first + c * stride);
    } else {
      for (int c = 0; c < chains; ++c) v[c] = values[first + c * stride];
      checksum += checksum_of(v, first);
    }
    for (int round = 0; round < Burn::rounds; round += 8) {
      SQUALL_UNROLL
      for (int step = 0; step < 8; ++step) {
        for (int c = 0; c < chains; ++c) v[c] = Kokkos::fma(-v[c], v[c], T(1.99));
      }
    }
    if (ends) {
      checksum += checksum_of(v, first);
    } else {
      for (int c = 0; c < chains; ++c) values[first + c * stride] = v[c];
    }
  }

  /// A multiple of 2^-24 below 1, which both types hold exactly.
  KOKKOS_FORCEINLINE_FUNCTION T start_value(Index n) const {
    return static_cast<T>(static_cast<int>(scramble(seed + n) >> 40)) * T(0x1p-24);
  }

  /// The weights are odd, so a change to any one value changes the sum.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t checksum_of(const T (&v)[chains], Index first) {
    std::uint64_t sum = 0;
    for (int c = 0; c < chains; ++c) {
      const auto weight = static_cast<std::uint32_t>(2 * (first + c * stride) + 1);
      sum += std::uint64_t{__builtin_bit_cast(Bits, v[c])} * weight;
    }
    return sum;
  }
};

}  // namespace

template <class T> std::function<std::uint64_t(std::uint64_t)> Burn::make(std::int64_t count) {
  require(count % 1024 == 0, "the burn needs a multiple of 1024 values, not ", count);
  const std::string name = sizeof(T) == 8 ? "squall::accept::burn" : "squall::accept::burn_single";
  const Array<T*> values(uninitialized(name + "::values"), count);
  const Array<std::uint64_t*> checksums(uninitialized(name + "::checksums"), passes);
  return [=](std::uint64_t seed) {
    // The sums stay on the device, so the host queues all the passes without waiting for one.
    using Sum = Kokkos::Sum<std::uint64_t, DefaultExec::memory_space>;
    for (int pass = 0; pass < passes; ++pass) {
      parallel_reduce(name + (pass == 0 ? "::start" : "::pass"), count / BurnPass<T>::chains,
                      BurnPass<T>{values.data(), scramble(seed), pass == 0, pass == passes - 1},
                      Sum(Sum::result_view_type(checksums.data() + pass)));
    }
    std::uint64_t digest = 0;
    for (const std::uint64_t checksum : to_vector(checksums)) digest = scramble(digest + checksum);
    return digest;
  };
}

template std::function<std::uint64_t(std::uint64_t)> Burn::make<float>(std::int64_t);
template std::function<std::uint64_t(std::uint64_t)> Burn::make<double>(std::int64_t);

}  // namespace squall::accept
