#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_SIMD.hpp>

namespace squall::lesson {

/// Return the flux through a face in each lane of a pack: the wind u, times the value in the cell
/// that the wind comes from. A positive wind blows from the left.
template <class Pack> KOKKOS_FUNCTION Pack upwind_flux(Pack u, Pack left, Pack right) {
  if (u[0] > 0) return u * left;
  return u * right;
}

}  // namespace squall::lesson
