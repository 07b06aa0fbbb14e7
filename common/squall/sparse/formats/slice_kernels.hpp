#pragma once

// The kernels for the format of slices.hpp. On a GPU a lane is a thread; on a CPU a thread takes a
// whole slice, and its lanes are vector lanes. Both add the same terms in the same order. No lane
// reads from another, so it does not matter how many of them a GPU runs in lock step.

#include <squall/array/array.hpp>
#include <squall/sparse/formats/slices.hpp>

namespace squall::sparse {

struct SliceData {
  const Step* steps;
  const double* values;
  const std::uint16_t* narrow;
  const int* wide;
  const int* targets;
  const double* x;
  double* y;
  double* pieces;
};

template <Encoding E> struct SliceKernel : SliceData {
  const Slice* slices;

  KOKKOS_FORCEINLINE_FUNCTION int column(const Slice& slice, int n, Step step, int lane) const {
    const Index index = Index{slice.first_index + n} * slice_lanes + lane;
    if constexpr (E == Encoding::diagonal) {
      return step.base + lane;
    } else if constexpr (E == Encoding::narrow) {
      return step.base + load_once(narrow + index);
    } else {
      return load_once(wide + index);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Slice& slice, int lane, double sum) const {
    const int target = E == Encoding::diagonal
                           ? slice.target + lane
                           : load_once(targets + Index{~slice.target} * slice_lanes + lane);
    if (target >= 0) {
      y[target] = sum;
    } else if (target != ~0) {
      pieces[~target] = sum;
    }
  }

  /// For GPUs. The loads of several steps are issued before any is used, to hide their latency.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index number, Index thread) const {
    constexpr int batch = 4;
    const auto lane = static_cast<int>(thread);
    const Slice slice = slices[number];
    double sum = 0;
    for (int first = 0; first < slice.steps; first += batch) {
      double value[batch];
      double factor[batch];
      bool present[batch];
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) {
        const int n = Kokkos::min(first + b, slice.steps - 1);
        const Step step = steps[slice.first_step + n];
        const int at = column(slice, n, step, lane);
        value[b] = load_once(values + Index{slice.first_step + n} * slice_lanes + lane);
        present[b] = first + b < slice.steps && (step.lanes >> lane & 1) != 0;
        factor[b] = present[b] ? x[at] : 0;
      }
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b)
        sum = present[b] ? Kokkos::fma(value[b], factor[b], sum) : sum;
    }
    store(slice, lane, sum);
  }

  /// For CPUs.
  KOKKOS_FUNCTION void operator()(Index number) const {
    const Slice slice = slices[number];
    double sums[slice_lanes]{};
    for (int n = 0; n < slice.steps; ++n) {
      const Step step = steps[slice.first_step + n];
      const double* const row = values + Index{slice.first_step + n} * slice_lanes;
      for (int lane = 0; lane < slice_lanes; lane += 8) prefetch(row + 256 + lane);
      if (step.lanes == ~0U) {
        for (int lane = 0; lane < slice_lanes; ++lane)
          sums[lane] = Kokkos::fma(row[lane], x[column(slice, n, step, lane)], sums[lane]);
        continue;
      }
      for (std::uint32_t left = step.lanes; left != 0; left &= left - 1) {
        const int lane = Kokkos::Experimental::countr_zero_builtin(left);
        sums[lane] = Kokkos::fma(row[lane], x[column(slice, n, step, lane)], sums[lane]);
      }
    }
    for (int lane = 0; lane < slice_lanes; ++lane) store(slice, lane, sums[lane]);
  }
};

/// The pieces of a long row are added in 32 chains, whose loads overlap, and then the chains.
struct JoinPieces {
  static constexpr int chains = 32;
  Array<const LongRow*> rows;
  Array<const double*> pieces;
  Array<double*> y;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const LongRow row = rows(n);
    double sums[chains]{};
    for (int first = 0; first < row.pieces; first += chains) {
      SQUALL_UNROLL
      for (int c = 0; c < chains; ++c)
        sums[c] += first + c < row.pieces ? pieces(row.first_piece + first + c) : 0;
    }
    double total = 0;
    SQUALL_UNROLL
    for (int c = 0; c < chains; ++c) total += sums[c];
    y(row.row) = total;
  }
};

template <Encoding E> struct SliceLanes {
  SliceKernel<E> kernel;
  KOKKOS_FUNCTION void operator()(Index lane) const { kernel(lane >> 5, lane & (slice_lanes - 1)); }
};

/// Gives each CPU thread an equal number of steps, where equal numbers of slices would be unfair.
template <Encoding E> struct SliceShares {
  SliceKernel<E> kernel;
  Array<const int*> cuts;

  KOKKOS_FUNCTION void operator()(Index share) const {
    for (Index number = cuts(share); number < cuts(share + 1); ++number) kernel(number);
  }
};

}  // namespace squall::sparse
