#pragma once

// Sums whose bits do not depend on the order of the terms, at close to the speed of a plain one.

#include <squaresum/kernels/terms.hpp>

#include <squall/launch/launch.hpp>
#include <squall/math/reproducible_sum.hpp>

namespace squall::squaresum {

/// Each index is split into 20-bit halves, whose three products are summed in plain
/// 64-bit integers. That needs no carries, so it vectorises. They are put together once a run.
struct AddIndexRun {
  static constexpr int run = 4096;
  Interval own;

  KOKKOS_FUNCTION void operator()(Index item, Wide& partial) const {
    const auto first = static_cast<std::uint64_t>(own.first + item * run);
    const auto count = static_cast<std::uint64_t>(Kokkos::min(Index{run}, own.size - item * run));
    std::uint64_t lows = 0;
    std::uint64_t mixed = 0;
    std::uint64_t highs = 0;
    for (std::uint64_t i = first; i < first + count; ++i) {
      const std::uint64_t low = i & 0xfffff;
      const std::uint64_t high = i >> 20 & 0xfffff;
      lows += low * low;
      mixed += low * high;
      highs += high * high;
    }
    partial += {lows, 0};
    partial += {mixed << 21, mixed >> 43};
    partial += {highs << 40, highs >> 24};
  }
};

struct TunedSum {
  static Wide sum(const DefaultExec& exec, const IndexSquares& squares) {
    Wide sum;
    parallel_reduce(exec, "squall::squaresum::tuned",
                    (squares.count() + AddIndexRun::run - 1) / AddIndexRun::run,
                    AddIndexRun{squares.own}, sum);
    return sum;
  }

  static ReproducibleSum sum(const DefaultExec& exec, const ValueSquares& squares) {
    return sum_of_squares(exec, squares.values);
  }
};

}  // namespace squall::squaresum
