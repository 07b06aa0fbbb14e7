#pragma once

// The advective and viscous fluxes of one point. The two points beside a face find the same bits
// for its flux, so a loop may keep that or work it out twice.
//
// A kernel of this file has several parts. For each, `flux` gives that through one face of a point,
// and `value` turns all six into what is stored in `out`.

#include <storm/tuned/level.hpp>

namespace squall::storm::tuned {

/// `a` to `f` are the six points around a face, in order.
KOKKOS_FORCEINLINE_FUNCTION double flux_through(double m, const Weights& w, double a, double b,
                                                double c, double d, double e, double f) {
  using Kokkos::fma;
  const double centred = fma(w.s[0], d + c, fma(w.s[1], e + b, w.s[2] * (f + a)));
  const double upwind = fma(w.d[0], d - c, fma(w.d[1], e - b, w.s[2] * (f - a)));
  return fma(m, centred, -(Kokkos::abs(m) * upwind));
}

template <bool is_viscous> struct Transport {
  const double* mass[axes];  ///< the mass fluxes (W, V, U)
  const double* density;
  double per_spacing[axes];
  double viscosity;
  int sy;

  KOKKOS_FORCEINLINE_FUNCTION int offset(const Level& level, int axis, int n) const {
    return axis == along_z ? level.up(n) : axis == along_y ? n * sy : n;
  }

  /// That of a field whose points lie on these `faces`. `side` is 0 for the lower face along the
  /// axis, and 1 for the upper. With `less_plain`, the second-order flux is taken off.
  template <int faces, int axis, int side, bool less_plain = false>
  KOKKOS_FORCEINLINE_FUNCTION double flux(const Level& level, Index c, const double* field,
                                          Profile usual) const {
    const double* const f = field + c;
    const auto at = [&](int n) { return n + side == 0 ? f[0] : f[offset(level, axis, n + side)]; };
    Weights w = weights_for(3);
    if constexpr (axis == along_z)
      w = faces == along_z ? level.of_faces[side] : level.of_centres[side];
    if constexpr (less_plain) w.s[0] -= 0.5;
    const double* const m = mass[axis] + c + (side == 0 ? 0 : offset(level, axis, 1));
    double carrier = m[0];
    if constexpr (faces == axis) {
      carrier = 0.5 * (carrier + mass[axis][c + (side == 0 ? offset(level, axis, -1) : 0)]);
    } else if constexpr (faces != at_centres) {
      carrier = 0.5 * (carrier + m[offset(level, faces, -1)]);
    }
    const double advective = flux_through(carrier, w, at(-3), at(-2), at(-1), at(0), at(1), at(2));
    if constexpr (!is_viscous) return advective;
    double rise = at(0) - at(-1);
    if constexpr (axis == along_z && faces != along_z)
      rise = level.is_open[side] * (rise - level.rise[usual][side]);
    return Kokkos::fma(-viscosity * per_spacing[axis] * rise,
                       density_on<faces>(level, c, axis, side), advective);
  }

  KOKKOS_FORCEINLINE_FUNCTION double divergence(const Faces& f) const {
    using Kokkos::fma;
    return fma(f.upper[along_z] - f.lower[along_z], per_spacing[along_z],
               fma(f.upper[along_y] - f.lower[along_y], per_spacing[along_y],
                   (f.upper[along_x] - f.lower[along_x]) * per_spacing[along_x]));
  }

private:
  template <int faces>
  KOKKOS_FORCEINLINE_FUNCTION double density_on(const Level& level, Index c, int axis,
                                                int side) const {
    const double* const before = density + c + (side == 0 ? offset(level, axis, -1) : 0);
    const double* const after = density + c + (side == 0 ? 0 : offset(level, axis, 1));
    if constexpr (faces == at_centres) {
      return 0.5 * (before[0] + after[0]);
    } else {
      const int back = offset(level, faces, -1);
      return axis == faces ? before[0]
                           : 0.25 * ((before[0] + before[back]) + (after[0] + after[back]));
    }
  }
};

/// The slow terms of W, V, U and Theta, with the forces of the state that the sound steps start
/// from.
template <bool is_viscous> struct SlowTerms {
  static constexpr int parts = 4;
  static constexpr bool needs_many_registers = true;
  static constexpr bool is_sparse(int /*part*/) { return false; }

  Transport<is_viscous> transport;
  Diagnosed x;
  const double* pressure;
  const double* weight;
  double* out[parts];

  template <int part> auto streams() const {
    const int sy = transport.sy;
    if constexpr (part == axes) {
      return streams_of(x.theta + 3 * sy, out[part], x.a, pressure, weight);
    } else {
      return streams_of(x.wind[part] + 3 * sy, out[part], transport.mass[part] + sy);
    }
  }

  template <int part, int axis, int side>
  KOKKOS_FORCEINLINE_FUNCTION double flux(const Level& level, Index c) const {
    if constexpr (part == axes) {
      return transport.template flux<at_centres, axis, side, true>(level, c, x.theta, of_theta);
    } else {
      constexpr Profile usual = part == along_x ? of_u : part == along_y ? of_v : of_nothing;
      return transport.template flux<part, axis, side>(level, c, x.wind[part], usual);
    }
  }

  template <int part>
  KOKKOS_FORCEINLINE_FUNCTION double value(const Level& level, Index c, const Faces& f) const {
    if constexpr (part == axes) {
      return -transport.divergence(f);
    } else {
      const Index before = c + transport.offset(level, part, -1);
      double force = (pressure[c] - pressure[before]) * transport.per_spacing[part];
      if constexpr (part == along_z)
        force = Kokkos::fma(gravity / 2, weight[c] + weight[before], force);
      return -Kokkos::fma(0.5 * (x.a[before] + x.a[c]), force, transport.divergence(f));
    }
  }
};

enum class WaterPass : std::uint8_t {
  move,
  ratios,   ///< of what a cell holds to what would leave it
  limited,  ///< moves it with fluxes that are scaled by those
};

template <bool is_viscous, WaterPass pass> struct Water {
  static constexpr int parts = species;
  static constexpr bool needs_many_registers = is_viscous;
  /// Whether most of the air has none, and nothing moves there.
  static constexpr bool is_sparse(int kind) { return kind != vapour; }

  Transport<is_viscous> transport;
  const double* q[species];
  const double* start[species];
  const double* ratios[species];
  double* out[species];
  double length;

  template <int kind> auto streams() const {
    const int sy = transport.sy;
    const double* const mass = transport.mass[kind] + (kind == along_y ? sy : 0);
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
  KOKKOS_FORCEINLINE_FUNCTION double flux(const Level& level, Index c) const {
    return transport.template flux<at_centres, axis, side>(level, c, q[kind],
                                                           kind == vapour ? of_vapour : of_nothing);
  }

  template <int kind>
  KOKKOS_FORCEINLINE_FUNCTION double value(const Level& level, Index c, Faces f) const {
    SQUALL_UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      double& lower = f.lower[axis];
      double& upper = f.upper[axis];
      if constexpr (pass == WaterPass::ratios) {
        lower = lower < 0 ? lower : 0;
        upper = upper > 0 ? upper : 0;
      } else if constexpr (pass == WaterPass::limited) {
        const double* const ratio = ratios[kind] + c;
        const double before = ratio[transport.offset(level, axis, -1)];
        const double own = ratio[0];
        const double next = ratio[transport.offset(level, axis, 1)];
        lower *= lower > 0 ? before : own;
        upper *= upper > 0 ? own : next;
      }
    }
    return after<kind>(c, length * transport.divergence(f));
  }

  /// The value of a cell that loses so much.
  template <int kind> KOKKOS_FORCEINLINE_FUNCTION double after(Index c, double leaving) const {
    const double held = start[kind][c];
    if constexpr (pass == WaterPass::ratios) return leaving > held ? held / leaving : 1;
    const double left = held - leaving;
    return pass == WaterPass::limited && left < negligible ? 0 : left;
  }
};

}  // namespace squall::storm::tuned
