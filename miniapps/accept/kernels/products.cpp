// Products of matrices of small whole numbers. Every partial sum is exact, so any order of
// summation gives the same product. It is checked by Freivalds's method in integers: with odd
// weights u and v, the sum of u_i C_ij v_j must be the sum over k of (u A)_k (B v)_k, modulo 2^64.

#include <accept/products.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

#include <bit>
#include <cmath>

namespace squall::accept {
namespace {

using Type = VendorBlas::Type;
using Word = std::uint64_t;
using Bfloat = std::uint16_t;

KOKKOS_FORCEINLINE_FUNCTION Word weight(Index n) { return 2 * n + 1; }

/// The entries of both factors, from -most to most. Those of B follow those of A.
struct Entries {
  Index side;
  std::int64_t most;
  Word seed;

  KOKKOS_FUNCTION std::int64_t operator[](Index n) const {
    return static_cast<std::int64_t>((scramble(seed + n) >> 32) * (2 * most + 1) >> 32) - most;
  }
};

template <class Factor> struct FillFactors {
  Entries entries;
  Factor* factors;

  KOKKOS_FUNCTION void operator()(Index n) const {
    if constexpr (std::is_same_v<Factor, Bfloat>) {
      factors[n] = __builtin_bit_cast(std::uint32_t, static_cast<float>(entries[n])) >> 16;
    } else {
      factors[n] = static_cast<Factor>(entries[n]);
    }
  }
};

/// It reads no memory, so it shares no fault with the product.
struct ExpectedSum {
  Entries entries;

  KOKKOS_FUNCTION void operator()(Index k, Word& sum) const {
    const Index side = entries.side;
    Word left = 0;
    Word right = 0;
    for (Index n = 0; n < side; ++n) {
      left += weight(n) * entries[n + side * k];
      right += weight(n) * entries[side * side + k + side * n];
    }
    sum += left * right;
  }
};

template <class Result> struct FoundSum {
  static constexpr int columns = 16;  // that one item sums in its row

  const Result* product;
  int shift;  // The side is two to this power.

  KOKKOS_FUNCTION void operator()(Index item, Word& sum) const {
    const Index row = item & ((Index{1} << shift) - 1);
    const Index first = (item >> shift) * columns;
    Word along_row = 0;
    for (Index column = first; column < first + columns; ++column) {
      const Result value = product[row + (column << shift)];
      const auto whole = static_cast<std::int64_t>(Kokkos::abs(value) < Result(0x1p62) ? value : 0);
      const bool is_whole = static_cast<Result>(whole) == value;
      along_row += weight(column) * (is_whole ? whole : scramble(item + column) | Word{1} << 62);
    }
    sum += weight(row) * along_row;
  }
};

template <class Factor, class Result> class Multiplier {
public:
  Multiplier(Type type, int side)
      : type_(type),
        side_(side),
        factors_(uninitialized("squall::accept::product::factors"), 2 * side_ * side_),
        product_(uninitialized("squall::accept::product::result"), side_ * side_) {}

  CheckedProduct operator()(Word seed) {
    if (std::exchange(seed_, seed) != seed) fill(seed);
    sign_ = -sign_;  // Otherwise a call that did nothing would pass.
    fence_device();
    const Stopwatch watch;
    // Profilers and injected faults see the vendor's call as a kernel.
    std::uint64_t kernel = 0;
    Kokkos::Tools::beginParallelFor("squall::accept::product",
                                    Kokkos::Tools::Experimental::device_id(DefaultExec()), &kernel);
    blas_.multiply(type_, static_cast<int>(side_), sign_, factors_.data(),
                   factors_.data() + side_ * side_, product_.data());
    fence_device();
    Kokkos::Tools::endParallelFor(kernel);
    const double seconds = watch.seconds();
    Word found = 0;
    parallel_reduce("squall::accept::product::check", side_ * side_ / FoundSum<Result>::columns,
                    FoundSum<Result>{product_.data(), std::countr_zero<Word>(side_)}, found);
    return {seconds, found - expected_ * sign_};
  }

private:
  /// The entries are as large as exact sums allow, so that the most bits change.
  void fill(Word seed) {
    const double most = std::sqrt(
        std::ldexp(1.0 / static_cast<double>(side_), std::numeric_limits<Result>::digits));
    const Entries entries{
        side_, static_cast<std::int64_t>(type_ == Type::bf16 ? std::min(most, 255.0) : most),
        scramble(seed)};
    parallel_for("squall::accept::product::fill", 2 * side_ * side_,
                 FillFactors<Factor>{entries, factors_.data()});
    parallel_reduce("squall::accept::product::expect", side_, ExpectedSum{entries}, expected_);
  }

  VendorBlas blas_;
  Type type_;
  Index side_;
  Array<Factor*> factors_;
  Array<Result*> product_;
  std::optional<Word> seed_;
  Word expected_ = 0;
  int sign_ = -1;
};

template <class Factor, class Result> Multiply multiplier_of(Type type, int side) {
  return [own = std::make_shared<Multiplier<Factor, Result>>(type, side)](Word seed) {
    return (*own)(seed);
  };
}

}  // namespace

Multiply make_multiplier(Type type, int side) {
  require(side >= 16 && std::has_single_bit<unsigned>(side),
          "a product's side must be a power of two from 16 on, not ", side);
  if (type == Type::fp64) return multiplier_of<double, double>(type, side);
  if (type == Type::fp32) return multiplier_of<float, float>(type, side);
  return multiplier_of<Bfloat, float>(type, side);
}

}  // namespace squall::accept
