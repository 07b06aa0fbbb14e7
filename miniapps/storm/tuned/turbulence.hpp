#pragma once

// The turbulence of a step, from the diagnosis of its first stage. Most air is stable and has no
// eddies, so all but the first of these kernels run only where they are needed.

#include <storm/microphysics/scheme.hpp>
#include <storm/problem/turbulence.hpp>
#include <storm/tuned/fields.hpp>
#include <storm/tuned/level.hpp>

namespace squall::storm::tuned {

/// The components Dij of the deformation. Those with two axes lie on the edges of a cell.
template <class Real> struct Deformation {
  Diagnosed<Real> x;
  Kokkos::Array<Real, axes> per_spacing;
  int sy;

  /// Daa, at the centre of the cell that is n further along a.
  KOKKOS_FORCEINLINE_FUNCTION Real stretch(const Level<Real>& level, Index c, int a, int n) const {
    const Real* const u = x.wind[a] + c;
    return 2 * per_spacing[a] * (u[level.along(a, n + 1, sy)] - u[level.along(a, n, sy)]);
  }

  /// Dab, on the edge between these sides of the cell. It is 0 on the floor and the lid.
  KOKKOS_FORCEINLINE_FUNCTION Real shear(const Level<Real>& level, Index c, int a, int side_a,
                                         int b, int side_b) const {
    const auto slope = [&](int of, int side, int across, int other_side) {
      const Real* const u = x.wind[of] + c + level.along(of, side, sy);
      return per_spacing[across] *
             (u[level.along(across, other_side, sy)] - u[level.along(across, other_side - 1, sy)]);
    };
    const Real both = slope(a, side_a, b, side_b) + slope(b, side_b, a, side_a);
    return a == along_z   ? level.is_open[side_a] * both
           : b == along_z ? level.is_open[side_b] * both
                          : both;
  }

  /// S^2 at the centre, with the mean square of each shear on its four edges.
  KOKKOS_FORCEINLINE_FUNCTION Real squared(const Level<Real>& level, Index c) const {
    Real stretches = 0;
    Real shears = 0;
    SQUALL_UNROLL
    for (int a = 0; a < axes; ++a) {
      const Real own = stretch(level, c, a, 0);
      stretches = Kokkos::fma(own, own, stretches);
      SQUALL_UNROLL
      for (int edge = 0; edge < 4; ++edge) {
        const Real mixed = shear(level, c, a, edge / 2, (a + 1) % axes, edge % 2);
        shears = Kokkos::fma(mixed, mixed, shears);
      }
    }
    return Kokkos::fma(Real{0.5}, stretches, Real{0.25} * shears);
  }
};

/// Finds rho Km as if the air had no cloud.
template <class Real> struct EddyViscosity {
  Deformation<Real> deformation;
  Closure<Real> closure;
  const Real* rho;
  Real* K;

  /// The offset of the cell above, or of this one under the lid.
  KOKKOS_FORCEINLINE_FUNCTION static int above(const Level<Real>& level) {
    return level.is_open[1] > 0 ? level.up(1) : 0;
  }

  /// `rise` is N^2 / g times the distance between the cells below and above.
  KOKKOS_FORCEINLINE_FUNCTION Real value(const Level<Real>& level, Index c, Real rise) const {
    const Real factor = Real{inverse_prandtl * gravity} * deformation.per_spacing[along_z] *
                        (level.is_open[0] + level.is_open[1] > 1 ? Real{0.5} : 1);
    const Real excess = deformation.squared(level, c) - Kokkos::fma(factor, rise, closure.rounding);
    return (level.rho + rho[c]) *
           lesser(closure.length_squared * Kokkos::sqrt(greater(excess, 0)), closure.largest);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c) const {
    const auto theta_rho = [&](int n) {
      return deformation.x.theta[c + n] * deformation.x.a[c + n];
    };
    K[c] = value(level, c, (theta_rho(above(level)) - theta_rho(level.up(-1))) / theta_rho(0));
  }
};

/// Finds it again in the cells that have cloud.
template <class Real, Microphysics Scheme> struct EddyViscosityInCloud {
  static constexpr bool needs_many_registers = true;

  EddyViscosity<Real> clear;
  WaterFields<Real, Scheme::species_count> q;

  KOKKOS_FORCEINLINE_FUNCTION Real need(const Level<Real>& /*level*/, Index c) const {
    Real sum = 0;
    SQUALL_UNROLL
    for (int kind = 0; kind < Scheme::species_count; ++kind) {
      if (Scheme::is_cloud(kind)) sum += q[kind][c];
    }
    return sum - Real{thinnest_cloud};
  }

  struct Air {
    Real theta;
    Real T;
    Real s;              ///< the mixing ratio at saturation
    Real moist_per_dry;  ///< 1 + all the water
  };

  /// The Exner function is C / (gamma Rd), and the pressure goes as its power 7/2.
  KOKKOS_FORCEINLINE_FUNCTION Air air_at(Index c) const {
    static_assert(cp == 3.5 * rd);
    const Diagnosed<Real>& x = clear.deformation.x;
    const Real exner = x.C[c] * Real{1 / (cp_over_cv * rd)};
    const Real theta = x.theta[c] / Kokkos::fma(Real{rv_over_rd}, q[vapour][c], Real{1});
    const Real pressure = Real{p0} * exner * exner * exner * Kokkos::sqrt(exner);
    return {theta, theta * exner, saturation(theta * exner, pressure), 1 / x.a[c]};
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c,
                                              bool is_needed) const {
    using Kokkos::fma;
    const Air below = air_at(c + level.up(-1));
    const Air own = air_at(c);
    const Air above = air_at(c + clear.above(level));
    const Real warming = Real{lv / cp} / own.T;
    const Real load = own.s * warming;
    const Real A = fma(Real{cp / rd}, load, Real{1}) / fma(Real{cp / rv} * warming, load, Real{1});
    const Real rise =
        fma(A, fma(warming, above.s - below.s, (above.theta - below.theta) / own.theta),
            below.moist_per_dry - above.moist_per_dry);
    const Real in_cloud = clear.value(level, c, rise);
    const Real before = clear.K[c];
    clear.K[c] = is_needed ? in_cloud : before;
  }
};

/// The sum of rho Km in all the cells that the mixing of one reads.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real eddies_near(const Level<Real>& level, const Real* K, int sy) {
  Real sum = K[0];
  SQUALL_UNROLL
  for (int a = 0; a < axes; ++a) {
    const int b = (a + 1) % axes;
    const auto at = [&](int m, int n) { return K[level.along(a, m, sy) + level.along(b, n, sy)]; };
    sum += (at(-1, 0) + at(1, 0)) + (at(-1, -1) + at(-1, 1)) + at(1, -1);
  }
  return sum;
}

/// Finds the tendencies of the momenta and of Theta, and mixes the water for the whole step.
template <class Real, int species> struct Mix {
  static constexpr bool needs_many_registers = true;

  Deformation<Real> deformation;
  Mixing<Real> mixing;
  WaterFields<Real, species> q;
  WaterFields<Real, species> Q;  ///< at the start of the step
  Real dt;

  KOKKOS_FORCEINLINE_FUNCTION Real need(const Level<Real>& level, Index c) const {
    return eddies_near(level, mixing.K + c, deformation.sy);
  }

  /// The divergence of the stress, on the cell's lower face along a.
  KOKKOS_FORCEINLINE_FUNCTION Real force(const Level<Real>& level, Index c, int a) const {
    const auto offset = [&](int axis, int n) { return level.along(axis, n, deformation.sy); };
    const Real* const K = mixing.K + c;
    const auto normal = [&](int n) {
      return K[offset(a, n)] * deformation.stretch(level, c, a, n);
    };
    Real sum = deformation.per_spacing[a] * (normal(0) - normal(-1));
    SQUALL_UNROLL
    for (int turn = 1; turn < axes; ++turn) {
      const int b = (a + turn) % axes;
      const auto pair = [&](int n) { return K[offset(b, n) + offset(a, -1)] + K[offset(b, n)]; };
      const auto stress = [&](int side) {
        return (pair(side - 1) + pair(side)) * deformation.shear(level, c, a, 0, b, side);
      };
      sum = Kokkos::fma(Real{0.25} * deformation.per_spacing[b], stress(1) - stress(0), sum);
    }
    return sum;
  }

  /// The divergence of rho Kh times the gradient of a field.
  KOKKOS_FORCEINLINE_FUNCTION Real diffusion(const Level<Real>& level, Index c,
                                             const Real* field) const {
    Real sum = 0;
    SQUALL_UNROLL
    for (int a = 0; a < axes; ++a) {
      const auto inflow = [&](int side) {
        const Index other = c + level.along(a, 2 * side - 1, deformation.sy);
        const Real both = mixing.K[c] + mixing.K[other];
        return (a == along_z ? level.is_open[side] * both : both) * (field[other] - field[c]);
      };
      const Real per = deformation.per_spacing[a];
      sum = Kokkos::fma(Real{inverse_prandtl / 2} * per * per, inflow(0) + inflow(1), sum);
    }
    return sum;
  }

  /// Where it is not needed, every flux is 0.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& level, Index c,
                                              bool /*is_needed*/) const {
    const Real tendencies[]{force(level, c, along_z), force(level, c, along_y),
                            force(level, c, along_x), diffusion(level, c, deformation.x.theta)};
    Real mixed[species];
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind)
      mixed[kind] = Kokkos::fma(dt, diffusion(level, c, q[kind]), Q[kind][c]);
    SQUALL_UNROLL
    for (int n = 0; n <= axes; ++n) mixing.tendency[n][c] = tendencies[n];
    SQUALL_UNROLL
    for (int kind = 0; kind < species; ++kind) Q[kind][c] = mixed[kind];
  }
};

/// Adds those tendencies to the slow terms of a stage.
template <class Real> struct AddMixing {
  static constexpr bool needs_many_registers = false;

  Mixing<Real> mixing;
  Real* R[axes + 1];
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION Real need(const Level<Real>& level, Index c) const {
    return eddies_near(level, mixing.K + c, sy);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Level<Real>& /*level*/, Index c,
                                              bool is_needed) const {
    Real sums[axes + 1];
    SQUALL_UNROLL
    for (int n = 0; n <= axes; ++n) {
      const Real tendency = mixing.tendency[n][c];
      sums[n] = R[n][c] + (is_needed ? tendency : 0);
    }
    SQUALL_UNROLL
    for (int n = 0; n <= axes; ++n) R[n][c] = sums[n];
  }
};

}  // namespace squall::storm::tuned
