#pragma once

// The two things that can be summed. Each gives its n-th square as a Sum.

#include <squall/array/array.hpp>
#include <squall/comm/decomposition.hpp>
#include <squall/launch/divider.hpp>

namespace squall::squaresum {

/// A whole number of 128 bits. Not every GPU compiler has one of its own.
struct Wide {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  KOKKOS_FUNCTION Wide& operator+=(const Wide& other) {
    // The carry is not found by `sum < low`, which Intel's OpenCL for CPUs vectorises wrongly.
    const std::uint64_t sum = low + other.low;
    high += other.high + (((low & other.low) | ((low | other.low) & ~sum)) >> 63);
    low = sum;
    return *this;
  }
};

struct IndexSquares {
  using Sum = Wide;
  Interval own;

  KOKKOS_FUNCTION Index count() const { return own.size; }
  KOKKOS_FUNCTION Wide operator()(Index n) const {
    const auto i = static_cast<std::uint64_t>(own.first + n);
    return {i * i, multiply_high(i, i)};
  }

  /// Whoever makes the low word wrap round also adds the carry.
  KOKKOS_FUNCTION static void add_atomically(Wide& sum, const Wide& term) {
    const std::uint64_t low = Kokkos::atomic_fetch_add(&sum.low, term.low) + term.low;
    const std::uint64_t high = term.high + (low < term.low ? 1 : 0);
    if (high != 0) Kokkos::atomic_add(&sum.high, high);
  }
};

struct ValueSquares {
  using Sum = double;
  Array<const double*> values;

  KOKKOS_FUNCTION Index count() const { return static_cast<Index>(values.size()); }
  KOKKOS_FUNCTION double operator()(Index n) const { return values(n) * values(n); }
  KOKKOS_FUNCTION static void add_atomically(double& sum, double term) {
    Kokkos::atomic_add(&sum, term);
  }
};

}  // namespace squall::squaresum

template <> struct Kokkos::reduction_identity<squall::squaresum::Wide> {
  KOKKOS_FUNCTION static squall::squaresum::Wide sum() { return {}; }
};
