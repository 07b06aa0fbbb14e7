#pragma once

#include <weather/physics/domain.hpp>
#include <weather/solver/any_field.hpp>
#include <weather/solver/solver.hpp>

namespace squall::weather {

/// The quantities that checks and output derive from a cell and its background, in double
/// precision. Column i and row k are numbered from this rank's first cell.
struct Diagnostics {
  AnyField state;
  Domain<double> domain;
  int i0;
  int k0;
  double dz;

  KOKKOS_FUNCTION const Level<double>& level(int k) const { return domain.level(k0 + k); }
  KOKKOS_FUNCTION double density(int i, int k) const { return state.get(rho, i, k) + level(k).rho; }

  KOKKOS_FUNCTION double value(int v, Form form, int i, int k) const {
    if (form == Form::conserved) return state.get(v, i, k);
    const Cell<double> cell = primitive(state.load(i, k), level(k));
    return v == rho     ? cell[rho]
           : v == rho_u ? cell[rho_u]
           : v == rho_w ? cell[rho_w]
                        : cell[rho_theta];
  }

  KOKKOS_FUNCTION double pressure_departure(int i, int k) const {
    return level(k).scaled_pressure / face_scale *
           PortablePressure{}(state.get(rho_theta, i, k) / level(k).rho_theta);
  }

  /// Internal energy, plus the given shares of rho (u^2 + w^2) and of the potential energy.
  KOKKOS_FUNCTION double energy(double motion, double potential, int i, int k) const {
    const Cell<double> q = state.load(i, k);
    const double pressure = level(k).scaled_pressure / face_scale *
                            (1 + PortablePressure{}(q[rho_theta] / level(k).rho_theta));
    return pressure * (cv / rd) +
           motion * (q[rho_u] * q[rho_u] + q[rho_w] * q[rho_w]) / density(i, k) +
           potential * density(i, k) * gravity * (k0 + k + 0.5) * dz;
  }
};

}  // namespace squall::weather
