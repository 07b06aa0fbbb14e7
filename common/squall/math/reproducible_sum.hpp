#pragma once

#include <squall/array/array.hpp>
#include <squall/math/portable.hpp>

#include <cstdint>

namespace squall {

/// A sum of doubles, or of their exact squares or products, whose bits do not depend on the order
/// of the terms.
///
/// The binary orders are cut into fixed bins of 50 bits, as in ReproBLAS (Demmel and Nguyen, 2015).
/// Each term is split over the bins, where its pieces are whole numbers, and integer addition is
/// associative. Only the highest bin that any term reaches, and the two below it, are kept. So
/// before the final rounding the error is at most n 2^-98 times the largest of the n terms: a sum
/// of up to 2^44 squares is within 1 ulp of exact. No intermediate result overflows.
///
/// It is a reduction value for squall::parallel_reduce and for Communicator::all_reduce.
class ReproducibleSum {
public:
  /// Up to `capacity` terms in plain 64-bit integers: the form for inner loops.
  class Batch {
  public:
    /// The most terms that one may hold.
    static constexpr int capacity = 4096;

    /// Adds `scaled` squared, where `scaled` is the term times ReproducibleSum::scale().
    KOKKOS_FORCEINLINE_FUNCTION void add_square(double scaled) {
      const double square = Kokkos::fma(scaled, scaled, 0.0);  // No compiler may contract this.
      add(square, Kokkos::fma(scaled, scaled, -square));
    }

    /// Adds `a` times `b`, where `scale` is ReproducibleSum::scale().
    KOKKOS_FORCEINLINE_FUNCTION void add_product(double a, double b, double scale) {
      const double product = Kokkos::fma(a, b, 0.0);
      const double scaled = product * scale * scale;
      top_bits_ |= bits(Kokkos::abs(scaled) + shift(0));
      deposit_both(scaled, Kokkos::fma(a, b, -product) * scale * scale);
    }

    /// True only if the bins were high enough for every square or product so far, and nearly
    /// always then.
    KOKKOS_FORCEINLINE_FUNCTION bool terms_fit() const {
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

    KOKKOS_FORCEINLINE_FUNCTION void add(double scaled, double rest) {
      top_bits_ |= bits(scaled + shift(0));
      deposit_both(scaled, rest);
    }

    /// `rest` is too small to reach the top bin.
    KOKKOS_FORCEINLINE_FUNCTION void deposit_both(double scaled, double rest) {
      const double lower = deposit<0>(scaled);
      const double shifted = scaled + lower;
      shifted_sums_[1] += bits(shifted);
      shifted_sums_[2] += bits((scaled - (shifted - lower)) + shift(2));
      shifted_sums_[2] += bits(rest + deposit<1>(rest));
      ++terms_;
    }

    /// Returns the next bin's shift, less the part of the value that this bin took. That is exact,
    /// so adding it to the value rounds just what is left.
    template <int Bin> KOKKOS_FORCEINLINE_FUNCTION double deposit(double value) {
      const double shifted = value + shift(Bin);
      shifted_sums_[Bin] += bits(shifted);
      return (shift(Bin) + shift(Bin + 1)) - shifted;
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

  /// `Lanes` batches side by side, member by member, as a CPU's vector registers hold them.
  template <int Lanes> class Batches {
  public:
    /// Calls `fill(batch, lane)` for each, in a loop that a compiler can turn into vectors.
    template <class Fill> KOKKOS_FORCEINLINE_FUNCTION void update(const Fill& fill) {
      SQUALL_VECTOR_LOOP
      for (int lane = 0; lane < Lanes; ++lane) {
        Batch batch;
        fill(batch, lane);
        for (int bin = 0; bin < 3; ++bin) shifted_sums_[bin][lane] += batch.shifted_sums_[bin];
        top_bits_[lane] |= batch.top_bits_;
      }
    }

    /// All of them as one, which has this many terms.
    KOKKOS_FORCEINLINE_FUNCTION Batch joined(int terms) const {
      Batch all;
      all.terms_ = terms;
      for (int lane = 0; lane < Lanes; ++lane) {
        for (int bin = 0; bin < 3; ++bin) all.shifted_sums_[bin] += shifted_sums_[bin][lane];
        all.top_bits_ |= top_bits_[lane];
      }
      return all;
    }

  private:
    alignas(64) std::uint64_t shifted_sums_[3][Lanes]{};
    std::uint64_t top_bits_[Lanes]{};
  };

  /// Adds a term. An infinity or a NaN decides the sum as it would a plain one.
  KOKKOS_FUNCTION void add(double term) {
    if (!make_room_for(term)) return;
    Batch batch;
    batch.add(term * scale() * scale(), 0);
    absorb(batch);
  }

  /// Adds the exact square of a term.
  KOKKOS_FUNCTION void add_square(double term) {
    if (!make_room_for_square(term)) return;
    Batch batch;
    batch.add_square(term * scale());
    absorb(batch);
  }

  /// The product is exact unless it overflows or is below 2^-969.
  KOKKOS_FUNCTION void add_product(double a, double b) {
    if (!make_room_for(a * b)) return;
    Batch batch;
    batch.add_product(a, b, scale());
    absorb(batch);
  }

  /// Raises the bins until they hold `term`. If that is not finite, counts it and returns false.
  /// A Batch is only valid for the bins under which it was filled.
  KOKKOS_FUNCTION bool make_room_for(double term) {
    return admit(term,
                 (portable::exponent_of(term) + 2 + 2 * bin_offset * half_bits) / (2 * half_bits),
                 term < 0);
  }

  /// The same for the square of `term`.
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

  /// Adds the terms of a Batch that was filled under the present bins.
  KOKKOS_FUNCTION void absorb(const Batch& batch) {
    for (int bin = 0; bin < 3; ++bin) bins_[bin].add({0, batch.units(bin)});
  }

  /// Adds the terms of another sum.
  KOKKOS_FUNCTION ReproducibleSum& operator+=(ReproducibleSum other) {
    raise_to(other.top_);
    other.raise_to(top_);
    for (int bin = 0; bin < 3; ++bin) bins_[bin].add(other.bins_[bin]);
    specials_ |= other.specials_;
    return *this;
  }

  /// The sum, rounded to nearest.
  KOKKOS_FUNCTION double value() const {
    int exponent = 0;
    const double significand = rounded(exponent);
    return times_power_of_two(significand, exponent);
  }

  /// The square root of the sum, even where the sum itself is out of range. It loses accuracy if
  /// every term is below 2^-975.
  KOKKOS_FUNCTION double root() const {
    int exponent = 0;
    const double significand = rounded(exponent);
    return times_power_of_two(Kokkos::sqrt(significand), exponent / 2);
  }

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

  static constexpr int digit_count = 9;

  /// Writes `sign` times the sum in base 2^25, lowest digit first. Only the highest can be
  /// negative.
  KOKKOS_FUNCTION void to_digits(int sign, std::int64_t (&digits)[digit_count]) const {
    for (std::int64_t& digit : digits) digit = 0;
    SQUALL_UNROLL
    for (int bin = 0; bin < 3; ++bin) {
      const Wide whole = bins_[2 - bin];
      constexpr int split = 2 * half_bits - 32;
      digits[2 * bin] += sign * whole.low;
      digits[2 * bin + 1] += sign * ((whole.high & ((1 << split) - 1)) << (32 - half_bits));
      digits[2 * bin + 2] += sign * (whole.high >> split);
    }
    SQUALL_UNROLL
    for (int n = 0; n + 1 < digit_count; ++n) {
      digits[n + 1] += digits[n] >> half_bits;
      digits[n] &= (1 << half_bits) - 1;
    }
  }

  /// The sum as a double and an even power of two. It needs no integers of 128 bits, which some
  /// devices lack.
  KOKKOS_FUNCTION double rounded(int& exponent) const {
    constexpr double infinity = Kokkos::Experimental::infinity_v<double>;
    if (specials_ == not_a_number) return Kokkos::Experimental::quiet_NaN_v<double>;
    if (specials_ != 0) return specials_ == positive_infinity ? infinity : -infinity;

    std::int64_t digits[digit_count];
    to_digits(1, digits);
    const int sign = digits[digit_count - 1] < 0 ? -1 : 1;
    if (sign < 0) to_digits(sign, digits);

    // Take in as many bits as fit. The rest only decides which way a tie goes.
    std::int64_t taken = 0;
    bool sticky = false;
    exponent = (top_ - bin_offset - 2) * 2 * half_bits;
    SQUALL_UNROLL
    for (int n = digit_count - 1; n >= 0; --n) {
      const int room = Kokkos::countl_zero(static_cast<std::uint64_t>(taken)) - 1;
      const int dropped = Kokkos::max(half_bits - room, 0);
      taken = taken << (half_bits - dropped) | digits[n] >> dropped;
      sticky = sticky || (digits[n] & ((1 << dropped) - 1)) != 0;
      exponent += dropped;
    }
    const int odd = exponent & 1;
    exponent -= odd;
    return sign * (1 + odd) * static_cast<double>(taken | (sticky ? 1 : 0));
  }

  /// For an x between 1 and 2^65, or 0. Only the last multiplication can round.
  KOKKOS_FUNCTION static double times_power_of_two(double x, int exponent) {
    const int within = Kokkos::clamp(exponent, -1500, 1500);
    return x * portable::power_of_two(within / 2) * portable::power_of_two(within - within / 2);
  }

  Wide bins_[3]{};
  int top_ = 0;
  int specials_ = 0;
};

/// The sum of the squares of an array on the device, at close to the speed of its memory.
ReproducibleSum sum_of_squares(const DefaultExec& exec, const Array<const double*>& values);
ReproducibleSum sum_of_squares(const Array<const double*>& values);

/// The same for the dot product of two arrays. Each product is exact, as for add_product().
ReproducibleSum sum_of_products(const DefaultExec& exec, const Array<const double*>& a,
                                const Array<const double*>& b);
ReproducibleSum sum_of_products(const Array<const double*>& a, const Array<const double*>& b);

}  // namespace squall

template <> struct Kokkos::reduction_identity<squall::ReproducibleSum> {
  KOKKOS_FUNCTION static squall::ReproducibleSum sum() { return {}; }
};
