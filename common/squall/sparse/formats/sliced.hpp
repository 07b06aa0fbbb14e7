#pragma once

#include <squall/launch/launch.hpp>
#include <squall/sparse/format.hpp>
#include <squall/sparse/formats/slice_kernels.hpp>

namespace squall::sparse {

/// Where to cut the slices into `shares` runs that have about as many steps each.
std::vector<int> cut_by_steps(const std::vector<Slice>& slices, int shares);

/// Slices on the device. With `LaneAThread` they get the kernel for GPUs, which runs anywhere.
template <bool LaneAThread> class Sliced : public Format {
public:
  explicit Sliced(const Slices& host)
      : description_(host.description()),
        steps_(upload("steps", host.steps)),
        values_(upload("values", host.values)),
        narrow_(upload("narrow", host.narrow)),
        wide_(upload("wide", host.wide)),
        targets_(upload("targets", host.targets)),
        long_rows_(upload("long_rows", host.long_rows)),
        popular_(upload("popular", host.popular)),
        gathered_(uninitialized("squall::sparse::gathered_x"), host.popular.size()),
        pieces_(uninitialized("squall::sparse::pieces"), host.pieces) {
    for (int e = 0; e < 3; ++e) {
      slices_[e] = upload("slices", host.slices[e]);
      if (!LaneAThread)
        cuts_[e] = upload("cuts", cut_by_steps(host.slices[e], DefaultExec().concurrency()));
    }
  }

  void multiply(const DefaultExec& exec, const Array<const double*>& x,
                const Array<double*>& y) const override {
    const SliceData data{steps_.data(),   values_.data(), narrow_.data(), wide_.data(),
                         targets_.data(), x.data(),       y.data(),       pieces_.data()};
    parallel_for(exec, "squall::sparse::gather_x", popular_.size(), Gather{gathered_, x, popular_});
    SliceData wide_data = data;
    if (popular_.size() > 0) wide_data.x = gathered_.data();
    launch<Encoding::wide>(exec, wide_data);
    launch<Encoding::narrow>(exec, data);
    launch<Encoding::diagonal>(exec, data);
    if (long_rows_.size() == 0) return;
    // Its chains need more registers than a thread gets in a large team.
    using Rows =
        Kokkos::RangePolicy<Kokkos::IndexType<Index>, ExecTraits<>::LaunchBounds<256, 256>>;
    Kokkos::parallel_for("squall::sparse::join_pieces", Rows(exec, 0, long_rows_.size()),
                         JoinPieces{long_rows_, pieces_, y});
  }

  std::string description() const override { return description_; }

private:
  template <Encoding E> void launch(const DefaultExec& exec, const SliceData& data) const {
    constexpr auto e = static_cast<int>(E);
    const SliceKernel<E> kernel{data, slices_[e].data()};
    if constexpr (LaneAThread) {
      // Slices differ in length, so each gets a warp of its own, which the GPU starts in order.
      const Kokkos::RangePolicy<Kokkos::IndexType<Index>> lanes(exec, 0,
                                                                slices_[e].size() * slice_lanes);
      if (lanes.end() > 0)
        Kokkos::parallel_for("squall::sparse::slices", lanes, SliceLanes<E>{kernel});
    } else {
      parallel_for(exec, "squall::sparse::slices", cuts_[e].size() - 1,
                   SliceShares<E>{kernel, cuts_[e]});
    }
  }

  std::string description_;
  Array<const Step*> steps_;
  Array<const double*> values_;
  Array<const std::uint16_t*> narrow_;
  Array<const int*> wide_;
  Array<const int*> targets_;
  Array<const LongRow*> long_rows_;
  Array<const int*> popular_;
  Array<double*> gathered_;
  Array<double*> pieces_;
  Array<const Slice*> slices_[3];
  Array<const int*> cuts_[3];
};

}  // namespace squall::sparse
