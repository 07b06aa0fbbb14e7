#include <squall/math/reproducible_sum.hpp>

#include <squall/math/square_kernels.hpp>

#include <cmath>
#include <limits>

namespace squall {

ReproducibleSum sum_of_squares(const DefaultExec& exec, const Array<const double*>& values) {
  using Kernel =
      std::conditional_t<ExecTraits<>::is_gpu, detail::SquareColumns, detail::SquareRuns>;
  return detail::sum_with(exec, Kernel(values, exec.concurrency()));
}

ReproducibleSum sum_of_squares(const Array<const double*>& values) {
  return sum_of_squares(DefaultExec(), values);
}

double ReproducibleSum::rounded(int& exponent) const {
  exponent = 0;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (specials_ == not_a_number) return std::numeric_limits<double>::quiet_NaN();
  if (specials_ != 0) return specials_ == positive_infinity ? infinity : -infinity;

  // Carry upwards, to get sign * (high + fraction / 2^100) with neither part negative.
  constexpr int bits = 2 * half_bits;
  __int128_t high = 0;
  __uint128_t fraction = 0;
  int sign = 1;
  for (;; sign = -1) {
    high = 0;
    fraction = 0;
    for (int bin = 2; bin >= 0; --bin) {
      high += sign * (__int128_t{bins_[bin].high} * (__int128_t{1} << 32) + bins_[bin].low);
      if (bin == 0) break;
      fraction |= static_cast<__uint128_t>(high & ((__int128_t{1} << bits) - 1))
                  << (2 - bin) * bits;
      high >>= bits;
    }
    if (high >= 0) break;
  }

  // Take in as much of the fraction as fits. The rest only decides which way a tie goes.
  int taken = 0;
  while (taken < 2 * bits && high >> (120 - taken) == 0) taken += 2;
  const int dropped = 2 * bits - taken;
  const bool sticky = (fraction & ((__uint128_t{1} << dropped) - 1)) != 0;
  exponent = (top_ - bin_offset) * bits - taken;
  return sign * static_cast<double>(static_cast<__uint128_t>(high) << taken | fraction >> dropped |
                                    (sticky ? 1 : 0));
}

double ReproducibleSum::value() const {
  int exponent = 0;
  const double significand = rounded(exponent);
  return std::ldexp(significand, exponent);
}

double ReproducibleSum::root() const {
  int exponent = 0;
  const double significand = rounded(exponent);
  return std::ldexp(std::sqrt(significand), exponent / 2);
}

}  // namespace squall
