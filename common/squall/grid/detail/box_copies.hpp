#pragma once

#include <squall/array/transfer.hpp>
#include <squall/grid/detail/exchange_plan.hpp>
#include <squall/launch/launch.hpp>

namespace squall::detail {

/// The fields of an exchange, and then its buffer.
using ExchangeArrays = Kokkos::Array<void*, ExchangePlan::most_fields + 1>;

/// Makes all the copies of a list in one launch. An item of that launch is one value for a GPU, so
/// that neighbouring threads move neighbouring values, and one plane of a box for a CPU.
class BoxCopies {
public:
  explicit BoxCopies(const std::vector<BoxCopy>& copies, bool for_gpu = ExecTraits<>::is_gpu)
      : copies_(to_device("squall::grid::copies", copies)), for_gpu_(for_gpu) {
    std::vector<Index> ends;
    for (const BoxCopy& copy : copies) {
      items_ += copy.counts[0] * (for_gpu ? copy.counts[1] * copy.counts[2] : 1);
      ends.push_back(items_);
    }
    ends_ = to_device("squall::grid::copy_ends", ends);
  }

  void launch(const DefaultExec& exec, const std::string& label, const ExchangeArrays& arrays) {
    arrays_ = arrays;
    parallel_for(exec, label, items_, *this);
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    int box = 0;
    for (int last = static_cast<int>(ends_.size()) - 1; box < last;) {
      const int middle = (box + last) / 2;
      item < ends_(middle) ? last = middle : box = middle + 1;
    }
    const BoxCopy& copy = copies_(box);
    const Index n = item - (box == 0 ? 0 : ends_(box - 1));
    copy.is_single ? run<float>(copy, n) : run<double>(copy, n);
  }

private:
  template <class T> KOKKOS_FUNCTION T* row(const BoxCopy::Place& place, Index k, Index j) const {
    return static_cast<T*>(arrays_[place.array]) + place.offset + k * place.strides[0] +
           j * place.strides[1];
  }

  template <class T> KOKKOS_FUNCTION void run(const BoxCopy& copy, Index n) const {
    const Index rows = copy.counts[1];
    const Index columns = copy.counts[2];
    const Index from_stride = copy.from.strides[2];
    const Index to_stride = copy.to.strides[2];
    if (for_gpu_) {
      const Index k = n / columns / rows;
      const Index j = n / columns % rows;
      const Index i = n % columns;
      row<T>(copy.to, k, j)[i * to_stride] = row<T>(copy.from, k, j)[i * from_stride];
      return;
    }
    for (Index j = 0; j < rows; ++j) {
      const T* const from = row<T>(copy.from, n, j);
      T* const to = row<T>(copy.to, n, j);
      for (Index i = 0; i < columns; ++i) to[i * to_stride] = from[i * from_stride];
    }
  }

  Array<BoxCopy*> copies_;
  Array<Index*> ends_;  // of each box's items
  Index items_ = 0;
  bool for_gpu_;
  ExchangeArrays arrays_{};
};

}  // namespace squall::detail
