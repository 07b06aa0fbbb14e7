#include <squaresum/exact_sum.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace squall::squaresum {

void ExactSum::add_squares(const std::vector<double>& values) {
  // Squares of equal exponent are whole multiples of one unit, and 2^22 of them fit in 128 bits.
  constexpr std::size_t batch = std::size_t{1} << 22;
  for (std::size_t first = 0; first < values.size(); first += batch) {
    std::vector<__uint128_t> by_exponent(2047);
    for (std::size_t n = first; n < std::min(first + batch, values.size()); ++n) {
      const auto bits = std::bit_cast<std::uint64_t>(values[n]);
      const std::uint64_t exponent = bits >> 52 & 0x7ff;
      const std::uint64_t significand =
          (bits & 0xfffffffffffff) | std::min<std::uint64_t>(exponent, 1) << 52;
      if (exponent == 0x7ff) {
        not_finite_ += std::abs(values[n]);
      } else {
        by_exponent[std::max<std::uint64_t>(exponent, 1) - 1] +=
            __uint128_t{significand} * significand;
      }
    }
    for (std::size_t e = 0; e < by_exponent.size(); ++e) {
      for (std::size_t d = 0; d < 4; ++d) {
        const std::uint64_t shifted =
            static_cast<std::uint64_t>(static_cast<std::uint32_t>(by_exponent[e] >> d * digit_bits))
            << 2 * e % digit_bits;
        digits_[2 * e / digit_bits + d] += shifted & 0xffffffff;
        digits_[2 * e / digit_bits + d + 1] += shifted >> digit_bits;
      }
    }
    carry();
  }
}

void ExactSum::carry() {
  for (std::size_t d = 0; d + 1 < digits_.size(); ++d) {
    digits_[d + 1] += digits_[d] >> digit_bits;
    digits_[d] &= 0xffffffff;
  }
}

double ExactSum::rounded(const Communicator& comm) {
  if (const double special = comm.sum(not_finite_); special != 0) return special;
  comm.sum_each(digits_);
  carry();
  auto top = static_cast<int>(digits_.size());
  __uint128_t leading = 0;
  while (top > 0 && leading >> 96 == 0) leading = leading << digit_bits | digits_[--top];
  const bool more = std::any_of(digits_.begin(), digits_.begin() + top,
                                [](std::uint64_t digit) { return digit != 0; });
  return std::ldexp(static_cast<double>(leading | (more ? 1 : 0)),
                    top * digit_bits + least_exponent);
}

}  // namespace squall::squaresum
