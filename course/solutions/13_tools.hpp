#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// Replaces each inner element by the mean of its neighbours, `steps` times over. Label its kernels
/// "lesson::...", put them in the region "lesson::relax", and take the allocation out of the loop.
inline void relax(const Kokkos::View<double*>& x, int steps) {
  const Kokkos::RangePolicy<> inner(1, x.extent_int(0) - 1);
  const Kokkos::View<double*> mean("lesson::mean", x.size());
  Kokkos::Profiling::pushRegion("lesson::relax");
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "lesson::average", inner, KOKKOS_LAMBDA(int i) { mean(i) = (x(i - 1) + x(i + 1)) / 2; });
    Kokkos::parallel_for("lesson::copy_back", inner, KOKKOS_LAMBDA(int i) { x(i) = mean(i); });
  }
  Kokkos::Profiling::popRegion();
}

}  // namespace squall::lesson
