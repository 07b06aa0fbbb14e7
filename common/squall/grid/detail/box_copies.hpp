#pragma once

#include <squall/array/transfer.hpp>
#include <squall/grid/detail/exchange_plan.hpp>
#include <squall/launch/launch.hpp>

namespace squall::detail {

/// The fields of an exchange, and then its buffer.
using ExchangeArrays = Kokkos::Array<void*, ExchangePlan::most_fields + 1>;

/// Makes all the copies of a list in one launch. An item of that launch is one value for a GPU, so
/// that neighbouring threads move neighbouring values. For a CPU it is a thread's share of the rows
/// of each box, in the order of the field's memory. Those are the rows that the thread has in its
/// cache from the kernels.
class BoxCopies {
public:
  explicit BoxCopies(std::vector<BoxCopy> copies, bool for_gpu = ExecTraits<>::is_gpu)
      : for_gpu_(for_gpu) {
    std::vector<Index> ends;
    for (BoxCopy& copy : copies) {
      if (!for_gpu) put_slowest_first(copy);
      values_ += copy.counts[0] * copy.counts[1] * copy.counts[2];
      ends.push_back(values_);
    }
    copies_ = to_device("squall::grid::copies", copies);
    ends_ = to_device("squall::grid::copy_ends", ends);
  }

  void launch(const DefaultExec& exec, const std::string& label, const ExchangeArrays& arrays) {
    arrays_ = arrays;
    shares_ = exec.concurrency();
    if (values_ > 0) parallel_for(exec, label, for_gpu_ ? values_ : shares_, *this);
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    const int boxes = static_cast<int>(ends_.size());
    if (!for_gpu_) {
      for (int box = 0; box < boxes; ++box) {
        const BoxCopy& copy = copies_(box);
        copy.is_single ? copy_share<float>(copy, item) : copy_share<double>(copy, item);
      }
      return;
    }
    int box = 0;
    for (int last = boxes - 1; box < last;) {
      const int middle = (box + last) / 2;
      item < ends_(middle) ? last = middle : box = middle + 1;
    }
    const BoxCopy& copy = copies_(box);
    const Index n = item - (box == 0 ? 0 : ends_(box - 1));
    copy.is_single ? copy_value<float>(copy, n) : copy_value<double>(copy, n);
  }

private:
  static void put_slowest_first(BoxCopy& copy) {
    const BoxCopy::Place& field = copy.from.array == ExchangePlan::buffer ? copy.to : copy.from;
    if (field.strides[0] >= field.strides[1]) return;
    std::swap(copy.counts[0], copy.counts[1]);
    std::swap(copy.from.strides[0], copy.from.strides[1]);
    std::swap(copy.to.strides[0], copy.to.strides[1]);
  }

  template <class T> KOKKOS_FUNCTION T* row(const BoxCopy::Place& place, Index k, Index j) const {
    return static_cast<T*>(arrays_[place.array]) + place.offset + k * place.strides[0] +
           j * place.strides[1];
  }

  template <class T> KOKKOS_FUNCTION void copy_value(const BoxCopy& copy, Index n) const {
    // A GPU divides in 32 bits several times as fast as in 64.
    const Index rows = copy.counts[1];
    const Index columns = copy.counts[2];
    const auto quotient = [](Index a, Index b) -> Index {
      return (a | b) >> 32 == 0 ? static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b)
                                : a / b;
    };
    const Index line = quotient(n, columns);
    const Index k = quotient(line, rows);
    const Index j = line - k * rows;
    const Index i = n - line * columns;
    row<T>(copy.to, k, j)[i * copy.to.strides[2]] =
        row<T>(copy.from, k, j)[i * copy.from.strides[2]];
  }

  template <class T> KOKKOS_FUNCTION void copy_share(const BoxCopy copy, Index share) const {
    const Interval rows = share_of(copy.counts[0] * copy.counts[1], shares_, share);
    for (Index n = rows.first; n < rows.end();) {
      const Index k = n / copy.counts[1];
      const Index j = n % copy.counts[1];
      const Index count = Kokkos::min(copy.counts[1] - j, rows.end() - n);
      copy_rows(copy, row<T>(copy.from, k, j), row<T>(copy.to, k, j), count);
      n += count;
    }
  }

  /// The rows of the ghosts along the fastest axis are too short for a loop of their own.
  template <class T>
  KOKKOS_FUNCTION static void copy_rows(const BoxCopy& copy, const T* from, T* to, Index count) {
    constexpr Index short_row = 4;
    const auto copy_one = [&](Index j, Index i) {
      to[j * copy.to.strides[1] + i * copy.to.strides[2]] =
          from[j * copy.from.strides[1] + i * copy.from.strides[2]];
    };
    if (copy.counts[2] > short_row) {
      for (Index j = 0; j < count; ++j) {
        for (Index i = 0; i < copy.counts[2]; ++i) copy_one(j, i);
      }
      return;
    }
    for (Index j = 0; j < count; ++j) {
      SQUALL_UNROLL
      for (Index i = 0; i < short_row; ++i) {
        if (i < copy.counts[2]) copy_one(j, i);
      }
    }
  }

  Array<BoxCopy*> copies_;
  Array<Index*> ends_;  // of each box's values
  Index values_ = 0;
  Index shares_ = 1;
  bool for_gpu_;
  ExchangeArrays arrays_{};
};

}  // namespace squall::detail
