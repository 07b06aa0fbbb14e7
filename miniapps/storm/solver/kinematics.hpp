#pragma once

#include <storm/solver/any_state.hpp>

namespace squall::storm {

/// The motion at the centres of the block's cells. It needs Solver::fill_wind_ghosts().
class Kinematics {
public:
  explicit Kinematics(const Solver& solver)
      : state_(solver.state()),
        layers_(solver.layers_on_device()),
        nz_(solver.problem().nz),
        dz_(solver.problem().spacing(along_z)),
        per_dy_(solver.problem().per_spacing(along_y)),
        per_dx_(solver.problem().per_spacing(along_x)) {}

  KOKKOS_FUNCTION Index levels() const { return nz_; }

  template <Axis axis> KOKKOS_FORCEINLINE_FUNCTION double wind(Index k, Index j, Index i) const {
    constexpr int momentum = rho_w + int{axis};
    const double beyond = state_(momentum, k + Index{axis == along_z}, j + Index{axis == along_y},
                                 i + Index{axis == along_x});
    return (state_(momentum, k, j, i) + beyond) / (2 * (layers_[k].rho + state_(rho, k, j, i)));
  }

  /// dv/dx - du/dy
  KOKKOS_FUNCTION double vorticity(Index k, Index j, Index i) const {
    return ((wind<along_y>(k, j, i + 1) - wind<along_y>(k, j, i - 1)) * per_dx_ -
            (wind<along_x>(k, j + 1, i) - wind<along_x>(k, j - 1, i)) * per_dy_) /
           2;
  }

  /// The integral of w times the vorticity from 2 to 5 km.
  KOKKOS_FUNCTION double updraft_helicity(Index j, Index i) const {
    constexpr double bottom = 2000;
    constexpr double top = 5000;
    double sum = 0;
    for (auto k = static_cast<Index>(bottom / dz_); k < nz_ && static_cast<double>(k) * dz_ < top;
         ++k) {
      const double floor = static_cast<double>(k) * dz_;
      const double depth =
          Kokkos::min(floor + dz_, double{top}) - Kokkos::max(floor, double{bottom});
      sum += depth * wind<along_z>(k, j, i) * vorticity(k, j, i);
    }
    return sum;
  }

private:
  AnyState state_;
  const Layer* layers_;
  Index nz_;
  double dz_;
  double per_dy_;
  double per_dx_;
};

}  // namespace squall::storm
