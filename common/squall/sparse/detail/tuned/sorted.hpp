#pragma once

// Sorted rows, for GPUs. The rows of each window of 256 are sorted by their length, and dealt out
// to bundles of 32, with one row in each lane. A step of a bundle is the next entry of every lane.
// The lanes that still have one are neighbours, so the padding after them is never read.

#include <squall/sparse/detail/tuned/device_rows.hpp>

#include <limits>

namespace squall::sparse {

inline constexpr int bundle_lanes = 32;
inline constexpr int window_rows = 256;

/// What one lane of a bundle works on.
struct alignas(2) Lane {
  static constexpr std::uint8_t idle = 255;

  std::uint8_t row;     ///< counted from the first of its window
  std::uint8_t length;  ///< or `idle`
};

struct alignas(16) Bundle {
  std::uint32_t first_step;     ///< of the values
  std::uint32_t first_index;    ///< in units of 32 narrow ones
  int base;                     ///< An entry's column is this plus its index.
  std::uint32_t number : 31;    ///< among all bundles, of which each window has eight
  std::uint32_t is_narrow : 1;  ///< whether its indices have 16 bits, and not 32
};

/// Those of the `offered` rows that have several pieces, or else all the others.
std::vector<Interval> rows_by_length(const std::vector<Index>& starts,
                                     const std::vector<Interval>& offered, bool are_long);

struct SortedRows {
  PartedList<Bundle> bundles;
  Array<Lane*> lanes;  ///< 32 for each of the bundles
  Array<double*> values;
  Array<std::uint16_t*> indices;
  Index entries = 0;
  Index narrow_entries = 0;
  std::vector<Interval> other_rows;  ///< those that it has left out

  /// What makes the form worth its launch and its memory.
  struct Demands {
    Index least_entries;
    double least_share;   ///< of the offered entries
    double most_padding;  ///< the places for each of those
  };
  static constexpr Demands never{std::numeric_limits<Index>::max(), 1, 1};

  /// Takes those of the `offered` rows that have only one piece, or none if they fall short.
  SortedRows(const Source& source, const RowsView& rows, const std::vector<Interval>& offered,
             const Demands& demands);
  /// The same for rows that begin at `starts`, which is the host's copy of `rows.starts`.
  SortedRows(const DefaultExec& exec, const RowsView& rows, const std::vector<Index>& starts,
             const std::vector<Interval>& offered, const Demands& demands);

  double bytes() const;
};

/// Their product, with a thread for each lane. The loads of several steps are issued before any is
/// used, to hide their latency.
template <int batch> struct SortedLanes {
  const Bundle* bundles;
  const Lane* lanes;
  const double* values;
  const std::uint16_t* indices;
  const double* x;
  double* y;

  SortedLanes(const SortedRows& format, Index first, const double* in, double* out)
      : bundles(format.bundles.items.data() + first),
        lanes(format.lanes.data() + first * bundle_lanes),
        values(format.values.data()),
        indices(format.indices.data()),
        x(in),
        y(out) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index thread) const {
    const Bundle bundle = bundles[static_cast<std::uint64_t>(thread) / bundle_lanes];
    const Lane lane = lanes[thread];
    if (lane.length == Lane::idle) return;
    const auto place = static_cast<int>(thread & (bundle_lanes - 1));
    const double* const own = values + Index{bundle.first_step} * bundle_lanes + place;
    const std::uint16_t* const stored = indices + Index{bundle.first_index} * bundle_lanes;
    y[Index{bundle.number / (window_rows / bundle_lanes)} * window_rows + lane.row] =
        bundle.is_narrow
            ? sum(own, stored + place, x + bundle.base, lane.length)
            : sum(own, reinterpret_cast<const int*>(stored) + place, x + bundle.base, lane.length);
  }

private:
  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION static double sum(const double* own, const Stored* stored,
                                                const double* factors, int length) {
    double total = 0;
    SQUALL_NO_UNROLL
    for (int left = length; left > 0; left -= batch) {
      int index[batch];
      double value[batch];
      double factor[batch];
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b)
        index[b] = b < left ? load_once(stored + b * bundle_lanes) : 0;
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) value[b] = b < left ? load_once(own + b * bundle_lanes) : 0;
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) factor[b] = b < left ? factors[index[b]] : 0;
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b)
        total = b < left ? Kokkos::fma(value[b], factor[b], total) : total;
      own += batch * bundle_lanes;
      stored += batch * bundle_lanes;
    }
    return total;
  }
};

}  // namespace squall::sparse
