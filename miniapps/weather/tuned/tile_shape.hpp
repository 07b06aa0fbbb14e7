#pragma once

#include <weather/tuned/pass.hpp>

#include <squall/runtime/lanes.hpp>

#include <algorithm>

namespace squall::weather {

/// The tile of a GPU's team has `Lines` lines side by side. Each line belongs to one group of
/// lanes, and each lane has a run of `Cells` consecutive cells. `Resident` threads must fit on a
/// multiprocessor, which sets the registers that each may have.
template <int Lines, int Cells, int Resident> struct TileShape {
  static_assert(Cells >= stage_reach, "a stage must reach no further than the next lane");
  static constexpr int lines = Lines;
  static constexpr int cells = Cells;
  static constexpr int resident = Resident;
  static constexpr int team_size = Lines * group_lanes;
  static constexpr int length = Cells * group_lanes;

  // In scratch memory, runs are an odd number of values apart, so that lanes use different banks.
  static constexpr int run_pitch = Cells | 1;
  static constexpr int pitch = group_lanes * run_pitch;

  /// Where cell n of a line lies in scratch memory.
  KOKKOS_FORCEINLINE_FUNCTION static int place(unsigned n) {
    return static_cast<int>(n / Cells * run_pitch + n % Cells);
  }
};

/// How tiles cover the span of a pass. They overlap by the ghost cells that it needs. Walls make
/// their own, so a tile needs no cell below the floor, and only one above the lid, for its face.
class TileCover {
public:
  template <class Real, Axis A>
  TileCover(const Pass<Real, A>& pass, int length)
      : span_(pass.span), length_(length), reach_(pass.reach()) {
    const bool on_floor = A == Axis::z && pass.k0 + span_.begin == 0;
    const bool under_lid = A == Axis::z && pass.k0 + span_.end == pass.domain.nz;
    first_ = span_.begin - (on_floor ? 0 : reach_);
    const int needed = span_.end + (under_lid ? 1 : reach_) - first_;
    count_ = 1 + divide_up(std::max(needed - length, 0), length - 2 * reach_);
  }

  KOKKOS_FUNCTION int count() const { return count_; }

  /// The cells that tile n holds.
  KOKKOS_FUNCTION Range held(int n) const {
    const int begin = first_ + n * (length_ - 2 * reach_);
    return {begin, begin + length_};
  }

  /// The cells that tile n writes.
  KOKKOS_FUNCTION Range own(int n) const {
    return {n == 0 ? span_.begin : held(n).begin + reach_,
            n == count_ - 1 ? span_.end : held(n).end - reach_};
  }

private:
  Range span_;
  int length_;
  int reach_;
  int first_;
  int count_;
};

}  // namespace squall::weather
