#pragma once

#include <squall/math/random.hpp>

namespace yakl {

/// YAKL's numbers from Squall's Philox generator. Unlike squall::Random it has the two halves of
/// each 64 bits the other way round, gives floats by default, and keeps the second of two normal
/// numbers.
class Random {
public:
  /// The numbers depend on these two alone.
  KOKKOS_FUNCTION explicit Random(std::uint64_t seed = 0, std::uint64_t stream = 0)
      : bits_(seed, stream) {}

  /// Starts again, as a new generator would.
  KOKKOS_FUNCTION void set_seed(std::uint64_t seed, std::uint64_t stream = 0) {
    *this = Random(seed, stream);
  }

  /// 64 random bits.
  KOKKOS_FUNCTION std::uint64_t gen() {
    const std::uint64_t bits = bits_.gen();
    return bits << 32 | bits >> 32;
  }

  /// In [0, 1), or for a std::uint64_t all the bits.
  template <class T = float>
    requires std::floating_point<T> || std::same_as<T, std::uint64_t>
  KOKKOS_FUNCTION T gen_uniform() {
    if constexpr (std::floating_point<T>) {
      return squall::detail::unit_fraction<T>(gen());
    } else {
      return gen();
    }
  }

  /// In [lower, upper). Equal bounds draw nothing.
  template <std::floating_point T = float> KOKKOS_FUNCTION T gen_uniform(T lower, T upper) {
    if (lower == upper) return lower;
    const T share = gen_uniform<T>();
    // Between bounds of opposite signs, the width itself could overflow.
    const T value = lower < 0 && upper > 0 ? Kokkos::fma(1 - share, lower, share * upper)
                                           : Kokkos::fma(share, upper - lower, lower);
    return value < upper ? value : Kokkos::nextafter(upper, lower);
  }

  /// gen_uniform, under the name that it has in older YAKL programs.
  template <std::floating_point T> KOKKOS_FUNCTION T genFP() { return gen_uniform<T>(); }
  template <std::floating_point T> KOKKOS_FUNCTION T genFP(T lower, T upper) {
    return gen_uniform(lower, upper);
  }

  /// Two uniform numbers give two normal ones. With `KeepsSpare`, the next call returns the second.
  template <std::floating_point T = float, bool KeepsSpare = true>
  KOKKOS_FUNCTION T gen_normal(T mean = 0, T deviation = 1) {
    if (deviation == 0) return mean;
    const bool uses_spare = KeepsSpare && has_spare_;
    has_spare_ = KeepsSpare && !uses_spare;
    if (uses_spare) return mean + deviation * static_cast<T>(spare_);
    const double radius = Kokkos::sqrt(-2 * Kokkos::log(1 - gen_uniform<double>()));
    const double angle = 2 * Kokkos::numbers::pi * gen_uniform<double>();
    spare_ = radius * Kokkos::sin(angle);
    return mean + deviation * static_cast<T>(radius * Kokkos::cos(angle));
  }

  /// True with this probability. A probability of 0 or 1 draws nothing.
  KOKKOS_FUNCTION bool gen_bernoulli(double probability = 0.5) {
    return probability > 0 && (probability >= 1 || gen_uniform<double>() < probability);
  }

  /// From an exponential distribution, whose mean is 1 / rate.
  template <std::floating_point T = float> KOKKOS_FUNCTION T gen_exponential(T rate = 1) {
    return -Kokkos::log1p(-gen_uniform<T>()) / rate;
  }

  /// The arguments describe the normal distribution of the logarithm.
  template <std::floating_point T = float, bool KeepsSpare = true>
  KOKKOS_FUNCTION T gen_lognormal(T mean = 0, T deviation = 1) {
    return Kokkos::exp(gen_normal<T, KeepsSpare>(mean, deviation));
  }

private:
  squall::Random bits_;
  double spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace yakl
