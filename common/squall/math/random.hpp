#pragma once

#include <Kokkos_Core.hpp>

#include <concepts>
#include <cstdint>

namespace squall {

/// Philox4x32-10 (Salmon et al., 2011): four random words from a counter and a key.
KOKKOS_INLINE_FUNCTION Kokkos::Array<std::uint32_t, 4> philox(
    Kokkos::Array<std::uint32_t, 4> counter, std::uint64_t key) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {
        static_cast<std::uint32_t>(b >> 32) ^ counter[1] ^ key0, static_cast<std::uint32_t>(b),
        static_cast<std::uint32_t>(a >> 32) ^ counter[3] ^ key1, static_cast<std::uint32_t>(a)};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return counter;
}

namespace detail {

/// The leading bits as a number in [0, 1).
template <std::floating_point T> KOKKOS_FUNCTION T unit_fraction(std::uint64_t random_bits) {
  constexpr int bits = sizeof(T) == sizeof(float) ? 24 : 53;
  return static_cast<T>(random_bits >> (64 - bits)) / static_cast<T>(std::uint64_t{1} << bits);
}

}  // namespace detail

/// Counter-based random numbers. Make one in each iteration of a kernel, with the global index as
/// its stream, and the numbers do not depend on how the work is split.
class Random {
public:
  /// The numbers depend on these two alone.
  KOKKOS_FUNCTION explicit Random(std::uint64_t seed = 0, std::uint64_t stream = 0)
      : seed_(seed), stream_(stream) {}

  /// Starts again, as a new generator would.
  KOKKOS_FUNCTION void set_seed(std::uint64_t seed, std::uint64_t stream = 0) {
    *this = Random(seed, stream);
  }

  /// 64 random bits.
  KOKKOS_FUNCTION std::uint64_t gen() {
    if (drawn_++ % 2 == 1) return spare_;
    const std::uint64_t block = drawn_ / 2;
    const auto words =
        philox({static_cast<std::uint32_t>(block), static_cast<std::uint32_t>(block >> 32),
                static_cast<std::uint32_t>(stream_), static_cast<std::uint32_t>(stream_ >> 32)},
               seed_);
    spare_ = words[2] | std::uint64_t{words[3]} << 32;
    return words[0] | std::uint64_t{words[1]} << 32;
  }

  /// In [0, 1).
  template <std::floating_point T = double> KOKKOS_FUNCTION T gen_uniform() {
    return detail::unit_fraction<T>(gen());
  }

  template <std::floating_point T = double> KOKKOS_FUNCTION T gen_uniform(T lower, T upper) {
    return Kokkos::fma(upper - lower, gen_uniform<T>(), lower);
  }

  /// From a normal distribution, by the method of Box and Muller.
  template <std::floating_point T = double>
  KOKKOS_FUNCTION T gen_normal(T mean = 0, T deviation = 1) {
    const T radius = Kokkos::sqrt(2 * gen_exponential<T>());
    return mean + deviation * radius * Kokkos::cos(2 * Kokkos::numbers::pi_v<T> * gen_uniform<T>());
  }

  /// True with this probability.
  KOKKOS_FUNCTION bool gen_bernoulli(double probability = 0.5) {
    return gen_uniform() < probability;
  }

  /// From an exponential distribution, whose mean is 1 / rate.
  template <std::floating_point T = double> KOKKOS_FUNCTION T gen_exponential(T rate = 1) {
    return -Kokkos::log1p(-gen_uniform<T>()) / rate;
  }

  /// The arguments describe the normal distribution of the logarithm.
  template <std::floating_point T = double>
  KOKKOS_FUNCTION T gen_lognormal(T mean = 0, T deviation = 1) {
    return Kokkos::exp(gen_normal<T>(mean, deviation));
  }

private:
  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t drawn_ = 0;
  std::uint64_t spare_ = 0;
};

}  // namespace squall
