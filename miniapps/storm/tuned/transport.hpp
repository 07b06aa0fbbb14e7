#pragma once

// The advective and viscous fluxes of one point. The two points beside a face find the same bits
// for its flux, so a loop may keep that or work it out twice.
//
// A kernel of this file has several parts. For each, `flux` gives that through one face of a point,
// and `value` turns all six into what is stored in `out`.

#include <storm/tuned/fields.hpp>
#include <storm/tuned/level.hpp>

namespace squall::storm::tuned {

/// `a` to `f` are the six points around a face, in order.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real flux_through(Real m, const Weights<Real>& w, Real a, Real b,
                                              Real c, Real d, Real e, Real f) {
  using Kokkos::fma;
  const Real centred = fma(w.s[0], d + c, fma(w.s[1], e + b, w.s[2] * (f + a)));
  const Real upwind = fma(w.d[0], d - c, fma(w.d[1], e - b, w.s[2] * (f - a)));
  return fma(m, centred, -(Kokkos::abs(m) * upwind));
}

template <class Real, bool is_viscous> struct Transport {
  const Real* mass[axes];  ///< the mass fluxes (W, V, U)
  const Real* density;
  Kokkos::Array<Real, axes> per_spacing;
  Real viscosity;
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION int offset(const Level<Real>& level, int axis, int n) const {
    return level.along(axis, n, sy);
  }

  /// That of a field whose points lie on these `faces`. `side` is 0 for the lower face along the
  /// axis, and 1 for the upper. With `less_plain`, the second-order flux is taken off.
  template <int faces, int axis, int side, bool less_plain = false>
  KOKKOS_FORCEINLINE_FUNCTION Real flux(const Level<Real>& level, Index c, const Real* field,
                                        Profile usual) const {
    const Real* const f = field + c;
    const auto at = [&](int n) { return n + side == 0 ? f[0] : f[offset(level, axis, n + side)]; };
    Weights<Real> w = weights_for<Real>(3);
    if constexpr (axis == along_z)
      w = faces == along_z ? level.of_faces[side] : level.of_centres[side];
    if constexpr (less_plain) w.s[0] -= Real{0.5};
    const Real* const m = mass[axis] + c + (side == 0 ? 0 : offset(level, axis, 1));
    Real carrier = m[0];
    if constexpr (faces == axis) {
      carrier = Real{0.5} * (carrier + mass[axis][c + (side == 0 ? offset(level, axis, -1) : 0)]);
    } else if constexpr (faces != at_centres) {
      carrier = Real{0.5} * (carrier + m[offset(level, faces, -1)]);
    }
    const Real advective = flux_through(carrier, w, at(-3), at(-2), at(-1), at(0), at(1), at(2));
    if constexpr (!is_viscous) return advective;
    Real rise = at(0) - at(-1);
    if constexpr (axis == along_z && faces != along_z)
      rise = level.is_open[side] * (rise - level.rise[usual][side]);
    return Kokkos::fma(-viscosity * per_spacing[axis] * rise,
                       density_on<faces>(level, c, axis, side), advective);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real divergence(const Faces<Real>& f) const {
    using Kokkos::fma;
    return fma(f.upper[along_z] - f.lower[along_z], per_spacing[along_z],
               fma(f.upper[along_y] - f.lower[along_y], per_spacing[along_y],
                   (f.upper[along_x] - f.lower[along_x]) * per_spacing[along_x]));
  }

private:
  template <int faces>
  KOKKOS_FORCEINLINE_FUNCTION Real density_on(const Level<Real>& level, Index c, int axis,
                                              int side) const {
    const Real* const before = density + c + (side == 0 ? offset(level, axis, -1) : 0);
    const Real* const after = density + c + (side == 0 ? 0 : offset(level, axis, 1));
    if constexpr (faces == at_centres) {
      return Real{0.5} * (before[0] + after[0]);
    } else {
      const int back = offset(level, faces, -1);
      return axis == faces ? before[0]
                           : Real{0.25} * ((before[0] + before[back]) + (after[0] + after[back]));
    }
  }
};

/// The slow terms of W, V, U and Theta, with the forces of the state that the sound steps start
/// from.
template <class Real, bool is_viscous> struct SlowTerms {
  static constexpr int parts = 4;
  static constexpr bool needs_many_registers = true;

  Transport<Real, is_viscous> transport;
  Diagnosed<Real> x;
  const Real* pressure;
  const Real* weight;
  Real* out[parts];

  template <int part> auto streams() const {
    const int sy = transport.sy;
    if constexpr (part == axes) {
      return streams_of(x.theta + 3 * sy, out[part], x.a, pressure, weight);
    } else {
      return streams_of(x.wind[part] + 3 * sy, out[part], transport.mass[part] + sy);
    }
  }

  template <int part, int axis, int side>
  KOKKOS_FORCEINLINE_FUNCTION Real flux(const Level<Real>& level, Index c) const {
    if constexpr (part == axes) {
      return transport.template flux<at_centres, axis, side, true>(level, c, x.theta, of_theta);
    } else {
      constexpr Profile usual = part == along_x ? of_u : part == along_y ? of_v : of_nothing;
      return transport.template flux<part, axis, side>(level, c, x.wind[part], usual);
    }
  }

  template <int part>
  KOKKOS_FORCEINLINE_FUNCTION Real value(const Level<Real>& level, Index c,
                                         const Faces<Real>& f) const {
    if constexpr (part == axes) {
      return -transport.divergence(f);
    } else {
      const Index before = c + transport.offset(level, part, -1);
      Real force = (pressure[c] - pressure[before]) * transport.per_spacing[part];
      if constexpr (part == along_z)
        force = Kokkos::fma(Real{gravity / 2}, weight[c] + weight[before], force);
      return -Kokkos::fma(Real{0.5} * (x.a[before] + x.a[c]), force, transport.divergence(f));
    }
  }
};

enum class WaterPass : std::uint8_t {
  move,
  ratios,   ///< of what a cell holds to what would leave it
  limited,  ///< moves it with fluxes that are scaled by those
};

/// Each part is one of so many species that follow each other.
template <class Real, int species, bool is_viscous, WaterPass pass> struct Water {
  static constexpr int parts = species;
  static constexpr bool needs_many_registers = is_viscous;

  Transport<Real, is_viscous> transport;
  WaterFields<Real, species> q;
  WaterFields<Real, species> start;
  WaterFields<Real, species> ratios;
  WaterFields<Real, species> out;
  Real length;
  int first = vapour;  ///< the species of part 0

  /// The kernel for `count` of these parts.
  template <int count> Water<Real, count, is_viscous, pass> some(int from) const {
    const auto of = [&](const WaterFields<Real, species>& all) {
      WaterFields<Real, count> fields;
      std::copy_n(all.data() + from, count, fields.data());
      return fields;
    };
    return {transport, of(q), of(start), of(ratios), of(out), length, first + from};
  }

  template <int kind> auto streams() const {
    const int sy = transport.sy;
    const int axis = (first + kind) % axes;  // The species share the fetching of the mass fluxes.
    const Real* const mass = transport.mass[axis] + (axis == along_y ? sy : 0);
    if constexpr (pass == WaterPass::limited) {
      return streams_of(q[kind] + 3 * sy, start[kind], out[kind], mass, ratios[kind] + sy);
    } else {
      return streams_of(q[kind] + 3 * sy, start[kind], out[kind], mass);
    }
  }

  template <int kind> auto streams_when_clear() const {
    return streams_of(q[kind] + 4 * transport.sy, start[kind], out[kind]);
  }

  template <int kind, int axis, int side>
  KOKKOS_FORCEINLINE_FUNCTION Real flux(const Level<Real>& level, Index c) const {
    const Profile usual = kind == 0 && first == vapour ? of_vapour : of_nothing;
    return transport.template flux<at_centres, axis, side>(level, c, q[kind], usual);
  }

  template <int kind>
  KOKKOS_FORCEINLINE_FUNCTION Real value(const Level<Real>& level, Index c, Faces<Real> f) const {
    SQUALL_UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      Real& lower = f.lower[axis];
      Real& upper = f.upper[axis];
      if constexpr (pass == WaterPass::ratios) {
        lower = lower < 0 ? lower : 0;
        upper = upper > 0 ? upper : 0;
      } else if constexpr (pass == WaterPass::limited) {
        const Real* const ratio = ratios[kind] + c;
        const Real before = ratio[transport.offset(level, axis, -1)];
        const Real own = ratio[0];
        const Real next = ratio[transport.offset(level, axis, 1)];
        lower *= lower > 0 ? before : own;
        upper *= upper > 0 ? own : next;
      }
    }
    return after<kind>(c, length * transport.divergence(f));
  }

  /// The value of a cell that loses so much.
  template <int kind> KOKKOS_FORCEINLINE_FUNCTION Real after(Index c, Real leaving) const {
    const Real held = start[kind][c];
    if constexpr (pass == WaterPass::ratios) return leaving > held ? held / leaving : 1;
    const Real left = held - leaving;
    return pass == WaterPass::limited && left < negligible_in<Real> ? 0 : left;
  }
};

}  // namespace squall::storm::tuned
