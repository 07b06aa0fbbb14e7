#pragma once

#include <weather/physics/domain.hpp>
#include <weather/tuned/field.hpp>

namespace squall::weather {

/// One pass of a fused kernel: all the stages of one or two sweeps along axis A.
///
/// A sweep is one-dimensional, so a piece of a line, with two ghost cells on each side for each
/// stage, can go through every stage without leaving the cache or the registers. The state is then
/// read once and written once a pass, where `staged` moves it 8 times a sweep.
template <class Real, Axis A> struct Pass {
  Domain<Real> domain;
  Kokkos::Array<Stage<Real>, 3> stages;
  Ghosted<Real, A> from;
  CellArray<Real> to;
  int stage_count;  ///< 3 or 6
  int i0;           ///< the global numbers of the block's first cell
  int k0;
  int lines;   ///< the block's size across the axis
  Range span;  ///< the cells along the axis that this launch writes

  KOKKOS_FUNCTION int reach() const { return stage_count * stage_reach; }
};

KOKKOS_INLINE_FUNCTION constexpr int divide_up(int count, int unit) {
  return (count + unit - 1) / unit;
}

}  // namespace squall::weather
