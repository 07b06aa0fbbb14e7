#pragma once

#include <squall/array/array.hpp>
#include <squall/math/portable.hpp>

#include <cstdint>

namespace squall {

/// A sum of doubles, or of their exact squares, whose bits do not depend on the order of the terms.
///
/// The binary orders are cut into fixed bins of 50 bits, as in ReproBLAS (Demmel and Nguyen, 2015).
/// Each term is split over the bins, where its pieces are whole numbers, and integer addition is
/// associative. Only the highest bin that any term reaches, and the two below it, are kept. So
/// before the final rounding the error is at most n 2^-98 times the largest of the n terms: a sum
/// of up to 2^44 squares is within 1 ulp of exact. No intermediate result overflows.
///
/// It is a reduction value for squall::parallel_reduce and for Communicator::combine.
class ReproducibleSum {
public:
  /// Up to `capacity` terms in plain 64-bit integers: the form for inner loops.
  class Batch {
  public:
    static constexpr int capacity = 4096;

    /// Adds `scaled` squared, where `scaled` is the term times ReproducibleSum::scale().
    KOKKOS_FORCEINLINE_FUNCTION void add_square(double scaled) {
      const double square = Kokkos::fma(scaled, scaled, 0.0);  // No compiler may contract this.
      add(square, Kokkos::fma(scaled, scaled, -square));
    }

    /// True only if every scaled term so far was below scaled_limit, and nearly always then.
    KOKKOS_FORCEINLINE_FUNCTION bool squares_fit() const {
      return (top_bits_ & ~bits(shift(0))) >> 48 == 0;
    }

  private:
    friend class ReproducibleSum;

    /// Adding 1.5 * 2^52 units of a bin rounds a value to whole units, and leaves their number in
    /// the low bits of the sum.
    KOKKOS_FORCEINLINE_FUNCTION static constexpr double shift(int bin) {
      return bin == 0 ? 0x1.8p52 : bin == 1 ? 0x1.8p2 : 0x1.8p-48;
    }

    KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t bits(double value) {
      return Kokkos::bit_cast<std::uint64_t>(value);
    }

    /// `rest` is too small to reach the top bin.
    KOKKOS_FORCEINLINE_FUNCTION void add(double scaled, double rest) {
      top_bits_ |= bits(scaled + shift(0));
      deposit<2>(deposit<1>(deposit<0>(scaled)));
      deposit<2>(deposit<1>(rest));
      ++terms_;
    }

    /// Returns what is left for the next bin, exactly.
    template <int Bin> KOKKOS_FORCEINLINE_FUNCTION double deposit(double value) {
      const double shifted = value + shift(Bin);
      shifted_sums_[Bin] += bits(shifted);
      return value - (shifted - shift(Bin));
    }

    /// The shifts are taken out here, once, and not in the inner loop.
    KOKKOS_FORCEINLINE_FUNCTION std::int64_t units(int bin) const {
      const std::uint64_t deposits = bin == 0 ? terms_ : 2 * terms_;
      return static_cast<std::int64_t>(shifted_sums_[bin] - deposits * bits(shift(bin)));
    }

    std::uint64_t shifted_sums_[3]{};  // modulo 2^64
    std::uint64_t top_bits_ = 0;
    std::uint32_t terms_ = 0;
  };

  KOKKOS_FUNCTION void add(double term) {
    if (!admit(term,
               (portable::exponent_of(term) + 2 + 2 * bin_offset * half_bits) / (2 * half_bits),
               term < 0))
      return;
    Batch batch;
    batch.add(term * scale() * scale(), 0);
    absorb(batch);
  }

  KOKKOS_FUNCTION void add_square(double term) {
    if (!make_room_for_square(term)) return;
    Batch batch;
    batch.add_square(term * scale());
    absorb(batch);
  }

  /// Raises the bins until they hold the square of `term`. If that is not finite, counts it and
  /// returns false. A Batch is only valid for the bins under which it was filled.
  KOKKOS_FUNCTION bool make_room_for_square(double term) {
    return admit(term,
                 (portable::exponent_of(term) + 1 + (bin_offset + 1) * half_bits) / half_bits - 1,
                 false);
  }

  /// The bins hold the square of `term` if |term * scale()| is below this.
  static constexpr double scaled_limit = 0x1p24;
  KOKKOS_FUNCTION double scale() const {
    return portable::power_of_two((bin_offset - top_) * half_bits);
  }

  KOKKOS_FUNCTION void absorb(const Batch& batch) {
    for (int bin = 0; bin < 3; ++bin) bins_[bin].add({0, batch.units(bin)});
  }

  KOKKOS_FUNCTION ReproducibleSum& operator+=(ReproducibleSum other) {
    raise_to(other.top_);
    other.raise_to(top_);
    for (int bin = 0; bin < 3; ++bin) bins_[bin].add(other.bins_[bin]);
    specials_ |= other.specials_;
    return *this;
  }

  /// The sum, rounded to nearest.
  double value() const;

  /// The square root of the sum, even where the sum itself is out of range. It loses accuracy if
  /// every term is below 2^-975.
  double root() const;

private:
  static constexpr int half_bits = 25;   // half the width of a bin
  static constexpr int bin_offset = 40;  // the bin whose unit is 1
  enum Special : std::uint8_t { positive_infinity = 1, negative_infinity = 2, not_a_number = 3 };

  /// The whole number high * 2^32 + low.
  struct Wide {
    std::int64_t high = 0;
    std::int64_t low = 0;

    KOKKOS_FUNCTION void add(Wide other) {
      low += other.low;
      high += other.high + (low >> 32);
      low &= 0xffffffff;
    }
  };

  KOKKOS_FUNCTION bool admit(double term, int bin, bool negative) {
    if (portable::exponent_of(term) > 1023) {
      specials_ |= term != term ? not_a_number : negative ? negative_infinity : positive_infinity;
      return false;
    }
    if (term != 0) raise_to(bin < 2 * bin_offset ? bin : 2 * bin_offset);
    return true;
  }

  KOKKOS_FUNCTION void raise_to(int top) {
    for (int step = 0; step < 3 && top_ + step < top; ++step) {
      bins_[2] = bins_[1];
      bins_[1] = bins_[0];
      bins_[0] = {};
    }
    if (top > top_) top_ = top;
  }

  /// The sum as a double and an even power of two.
  double rounded(int& exponent) const;

  Wide bins_[3]{};
  int top_ = 0;
  int specials_ = 0;
};

/// The sum of the squares of an array on the device, at close to the speed of its memory.
ReproducibleSum sum_of_squares(const DefaultExec& exec, const Array<const double*>& values);
ReproducibleSum sum_of_squares(const Array<const double*>& values);

}  // namespace squall

template <> struct Kokkos::reduction_identity<squall::ReproducibleSum> {
  KOKKOS_FUNCTION static squall::ReproducibleSum sum() { return {}; }
};
