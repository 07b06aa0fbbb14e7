#pragma once

// The product of diagonal slices. On a GPU a lane is a thread; on a CPU a thread takes a whole
// slice, and its lanes are vector lanes. Both add the same terms in the same order. No lane reads
// from another, so it does not matter how many of them a GPU runs in lock step.

#include <squall/sparse/detail/tuned/diagonals.hpp>

namespace squall::sparse {

struct SliceProduct {
  const Slice* slices;
  const Step* steps;
  const double* values;
  int rows;
  const double* x;
  double* y;
};

/// For GPUs. The loads of several steps are issued before any is used, to hide their latency.
struct SliceLanes : SliceProduct {
  KOKKOS_FUNCTION void operator()(Index thread) const {
    constexpr int batch = 4;
    const auto lane = static_cast<int>(thread & (slice_lanes - 1));
    const Slice slice = slices[static_cast<std::uint64_t>(thread) / slice_lanes];
    double sum = 0;
    for (int first = 0; first < slice.steps; first += batch) {
      double value[batch];
      double factor[batch];
      bool present[batch];
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) {
        const Index n = slice.first_step + Kokkos::min(first + b, slice.steps - 1);
        const Step step = steps[n];
        value[b] = load_once(values + n * slice_lanes + lane);
        present[b] = first + b < slice.steps && (step.lanes >> lane & 1) != 0;
        factor[b] = present[b] ? x[step.base + lane] : 0;
      }
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b)
        sum = present[b] ? Kokkos::fma(value[b], factor[b], sum) : sum;
    }
    if (slice.first_row + lane < rows) y[slice.first_row + lane] = sum;
  }
};

/// For CPUs.
struct WholeSlices : SliceProduct {
  KOKKOS_FUNCTION void operator()(Index number) const {
    const Slice slice = slices[number];
    double sums[slice_lanes]{};
    for (Index n = slice.first_step; n < slice.first_step + slice.steps; ++n) {
      const Step step = steps[n];
      const double* const row = values + n * slice_lanes;
      for (int lane = 0; lane < slice_lanes; lane += 8) prefetch(row + 256 + lane);
      if (step.lanes == ~0U) {
        const double* const factors = x + step.base;
        for (int lane = 0; lane < slice_lanes; ++lane)
          sums[lane] = Kokkos::fma(row[lane], factors[lane], sums[lane]);
        continue;
      }
      for (std::uint32_t left = step.lanes; left != 0; left &= left - 1) {
        const int lane = Kokkos::Experimental::countr_zero_builtin(left);
        sums[lane] = Kokkos::fma(row[lane], x[step.base + lane], sums[lane]);
      }
    }
    if (slice.first_row + slice_lanes <= rows) {
      for (int lane = 0; lane < slice_lanes; ++lane) y[slice.first_row + lane] = sums[lane];
    } else {
      for (int row = slice.first_row; row < rows; ++row) y[row] = sums[row - slice.first_row];
    }
  }
};

}  // namespace squall::sparse
