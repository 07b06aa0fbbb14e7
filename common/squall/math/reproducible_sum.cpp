#include <squall/math/reproducible_sum.hpp>

#include <cmath>
#include <limits>

namespace squall {
namespace {

/// A run is squared and added on the guess that the bins are high enough, which is nearly always
/// right. That leaves a loop without branches. A wrong guess is undone, and the run added again.
KOKKOS_FORCEINLINE_FUNCTION bool try_run(const double* values, int count, double scale,
                                         ReproducibleSum::Batch& batch) {
  ReproducibleSum::Batch trial = batch;
  const int half = count / 2;  // A CPU fetches two streams faster than one.
  for (int i = 0; i < half; ++i) {
    trial.add_square(values[i] * scale);
    trial.add_square(values[half + i] * scale);
  }
  if (count % 2 == 1) trial.add_square(values[count - 1] * scale);
  if (trial.squares_fit()) batch = trial;
  return trial.squares_fit();
}

/// For CPUs: each item is one run.
struct SquareRuns {
  static constexpr int run = ReproducibleSum::Batch::capacity;
  static constexpr Index items(Index size) { return (size + run - 1) / run; }
  const double* values;
  Index size;

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    const double* const first = values + item * run;
    const auto count = static_cast<int>(Kokkos::min(Index{run}, size - item * run));
    ReproducibleSum::Batch batch;
    if (try_run(first, count, sum.scale(), batch)) return sum.absorb(batch);
    for (int i = 0; i < count; ++i) sum.add_square(first[i]);
  }
};

/// For GPUs: one item a thread. Neighbouring threads read neighbouring values, several at once to
/// hide the latency, and all threads get equal shares to within one such run.
struct SquareColumns {
  static constexpr int width = 256;
  static constexpr int depth = 8;
  static constexpr Index tile = Index{width} * depth;
  static Index items(Index size) {
    return std::min<Index>((size + tile - 1) / tile, DefaultExec().concurrency() / width) * width;
  }
  const double* values;
  Index size;
  Index stride = items(size) * depth;

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    ReproducibleSum::Batch batch;
    int held = 0;
    for (Index next = item / width * tile + item % width; next < size; next += stride) {
      double run[depth];
      if (next + tile <= size) {
        SQUALL_UNROLL
        for (int i = 0; i < depth; ++i) run[i] = load_once(values + next + i * width);
      } else {
        SQUALL_UNROLL
        for (int i = 0; i < depth; ++i)
          run[i] = next + i * width < size ? values[next + i * width] : 0;
      }
      held += depth;
      if (held <= ReproducibleSum::Batch::capacity && try_run(run, depth, sum.scale(), batch))
        continue;
      sum.absorb(batch);
      batch = {};
      held = depth;
      SQUALL_UNROLL
      for (int i = 0; i < depth; ++i) run[i] = sum.make_room_for_square(run[i]) ? run[i] : 0;
      SQUALL_UNROLL
      for (const double value : run) batch.add_square(value * sum.scale());
    }
    sum.absorb(batch);
  }
};

}  // namespace

ReproducibleSum sum_of_squares(const DefaultExec& exec, const Array<const double*>& values) {
  using Kernel = std::conditional_t<ExecTraits<>::is_gpu, SquareColumns, SquareRuns>;
  const auto size = static_cast<Index>(values.size());
  ReproducibleSum sum;
  // Half of a multiprocessor's threads are resident, so Kokkos's blocks make two full waves.
  using Policy = Kokkos::RangePolicy<Kokkos::IndexType<Index>, Kokkos::LaunchBounds<256, 4>>;
  Kokkos::parallel_reduce("squall::sum_of_squares", Policy(exec, 0, Kernel::items(size)),
                          Kernel{values.data(), size}, sum);
  return sum;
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
