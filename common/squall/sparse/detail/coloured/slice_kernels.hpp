#pragma once

// Runs a step over slices. A step says which parts of a row it needs the sums of, and what becomes
// of them:
//
//   first, second                the parts that go into each of two sums, as bits
//   x                            the vector that they multiply
//   load(read)                   reads what belongs to the row itself, as `read(vector)`
//   finish(place, own, a, b)     is given that, and the two sums
//
// Each sum is taken part by part, and in the order of the matrix's entries, on every backend.

#include <squall/sparse/detail/coloured/slices.hpp>

namespace squall::sparse::coloured {

constexpr unsigned bit(RowPart part) { return 1U << part; }

/// Slices of one colour follow each other from `first_place`. Others have `first_places`.
template <class Step> struct SliceWork {
  SliceView a;
  const int* first_places;
  int first_place;
  Step step;

  static constexpr unsigned parts = Step::first | Step::second;

  KOKKOS_FORCEINLINE_FUNCTION int first_place_of(int slice) const {
    return first_places != nullptr ? first_places[slice] : first_place + slice * slice_rows;
  }

  /// Calls `work(offsets)` with a pointer of their type.
  template <class Work>
  KOKKOS_FORCEINLINE_FUNCTION void with_offsets(const Slice& slice, const Work& work) const {
    const void* const offsets = a.offsets + slice.first_offset * Slice::offset_unit;
    if (slice.width == 0) {
      work(static_cast<const std::int8_t*>(offsets));
    } else if (slice.width == 1) {
      work(static_cast<const std::int16_t*>(offsets));
    } else {
      work(static_cast<const int*>(offsets));
    }
  }
};

/// For GPUs, with a thread for each row. The loads of several slots are issued before any is used,
/// to hide their latency.
template <class Step> struct RowAThread : SliceWork<Step> {
  static constexpr int batch = 8;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(unsigned thread) const {
    const auto number = static_cast<int>(thread / slice_rows);
    const unsigned lane = thread % slice_rows;
    Slice slices[sliced_parts];
    SQUALL_UNROLL
    for (int part = 0; part < sliced_parts; ++part) {
      if ((this->parts >> part & 1) != 0)
        slices[part] = this->a.slices[part * this->a.part_stride + number];
    }
    if (this->first_places != nullptr &&
        lane >= slices[(this->parts & 1) != 0 ? lower : upper].lanes)
      return;
    const int place = this->first_place_of(number) + static_cast<int>(lane);
    const auto own = this->step.load([&](const double* vector) { return vector[place]; });
    double sums[2]{};
    SQUALL_UNROLL
    for (int part = 0; part < sliced_parts; ++part) {
      if ((this->parts >> part & 1) == 0) continue;
      this->with_offsets(slices[part], [&](const auto* offsets) {
        add(slices[part], offsets + lane, lane, sums[Step::second >> part & 1]);
      });
    }
    this->step.finish(place, own, sums[0], sums[1]);
  }

private:
  template <class Offset>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Slice& slice, const Offset* offsets, unsigned lane,
                                       double& sum) const {
    const double* values = this->a.values + slice.first_value * Slice::value_unit + lane;
    const int* bases = this->a.bases + slice.first_base;
    const auto lanes = static_cast<int>(slice.lanes);
    SQUALL_NO_UNROLL
    for (auto left = static_cast<int>(slice.slots); left > 0; left -= batch) {
      int column[batch];
      double value[batch];
      double factor[batch];
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) {
        const int slot = Kokkos::min(b, left - 1);
        column[b] = bases[slot] + load_once(offsets + slot * lanes);
      }
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) value[b] = b < left ? load_once(values + b * lanes) : 0;
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) factor[b] = b < left ? this->step.x[column[b]] : 0;
      SQUALL_UNROLL
      for (int b = 0; b < batch; ++b) sum = Kokkos::fma(value[b], factor[b], sum);
      values += batch * lanes;
      offsets += batch * lanes;
      bases += batch;
    }
  }
};

/// Adds the slots of a slice to the sums of its lanes. The loads of x leave a core too few places
/// for loads from memory, so those are asked for well ahead.
template <class Offset>
KOKKOS_FUNCTION void add_slots(const SliceView& a, const Slice& slice, const Offset* offsets,
                               const double* x, double* sums) {
  const double* const values = a.values + slice.first_value * Slice::value_unit;
  const int* const bases = a.bases + slice.first_base;
  constexpr Index ahead = 1024;
  const Index lanes = slice.lanes;
  const Index slots = slice.slots;
  const auto add_lanes = [&]<int count>(Index first) {
    constexpr int in_line = count < 8 ? count : 8;
    double own[count];
    for (int n = 0; n < count; ++n) own[n] = sums[first + n];
    for (Index slot = 0, at = first; slot < slots; ++slot, at += lanes) {
      const double* const from = x + bases[slot];
      prefetch(offsets + at + ahead);
      prefetch(bases + slot + ahead / 8);
      SQUALL_UNROLL
      for (int line = 0; line < count; line += 8) {
        prefetch(values + at + line + ahead);
        prefetch(from + line + ahead / 8);
        SQUALL_UNROLL
        for (int n = line; n < line + in_line; ++n)
          own[n] = Kokkos::fma(values[at + n], from[offsets[at + n]], own[n]);
      }
    }
    for (int n = 0; n < count; ++n) sums[first + n] = own[n];
  };
  if (lanes == slice_rows) return add_lanes.template operator()<slice_rows>(0);
  for (Index lane = 0; lane < lanes; ++lane) add_lanes.template operator()<1>(lane);
}

/// For CPUs, with a thread for each slice.
template <class Step> struct SliceAThread : SliceWork<Step> {
  KOKKOS_FUNCTION void operator()(unsigned number) const {
    const int first = this->first_place_of(static_cast<int>(number));
    this->step.load([&](const double* vector) {
      for (int line = 0; line < slice_rows; line += 8)
        prefetch(vector + first + 2 * slice_rows + line);
      return 0.0;
    });
    double sums[2][slice_rows]{};
    int lanes = 0;
    for (int part = 0; part < sliced_parts; ++part) {
      if ((this->parts >> part & 1) == 0) continue;
      const Slice slice = this->a.slices[part * this->a.part_stride + number];
      lanes = slice.lanes;
      this->with_offsets(slice, [&](const auto* offsets) {
        add_slots(this->a, slice, offsets, this->step.x, sums[Step::second >> part & 1]);
      });
    }
    SQUALL_INDEPENDENT
    for (int lane = 0; lane < lanes; ++lane) {
      const auto own = this->step.load([&](const double* vector) { return vector[first + lane]; });
      this->step.finish(first + lane, own, sums[0][lane], sums[1][lane]);
    }
  }
};

/// Queues a step on `rows` places, or on all the lanes of some slices. It reads about `row_length`
/// entries of each row.
template <class Step>
void launch(const DefaultExec& exec, const std::string& label, const SliceWork<Step>& work,
            Index rows, [[maybe_unused]] Index row_length) {
  if (rows == 0) return;
  using Type = Kokkos::IndexType<unsigned>;
  if constexpr (ExecTraits<>::is_gpu) {
    constexpr unsigned resident = ExecTraits<>::backend == Backend::hip ? 512 : 1024;
    using Policy = Kokkos::RangePolicy<Type, ExecTraits<>::LaunchBounds<128, resident>>;
    Kokkos::parallel_for(label, Policy(exec, 0, rows), RowAThread<Step>{work});
  } else {
    const Index slices = (rows + slice_rows - 1) / slice_rows;
    constexpr Index entries_in_a_fork = 12'000;  // in the time that it takes to start the threads
    if (rows * row_length < entries_in_a_fork) {
      for (Index slice = 0; slice < slices; ++slice) SliceAThread<Step>{work}(slice);
      return;
    }
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Type>(exec, 0, slices),
                         SliceAThread<Step>{work});
  }
}

}  // namespace squall::sparse::coloured
