#pragma once

// A sound step in one pass over the columns. docs/kernels/storm.md derives its form.
//
// It works on the changes of rho and Theta since the start of the time step. It does not store U
// and V, since after m steps they follow from S, the sum of the damped pressures so far:
//
//     U = U_start + m h R_U - h a dS/dx
//
// So a stage's first step needs no neighbour, and the others need one ghost of one field. The mean
// of U over the stage follows in the same way from the sum of the values of S.

#include <storm/tuned/fields.hpp>
#include <storm/tuned/level.hpp>

#include <squall/runtime/branchless.hpp>

namespace squall::storm::tuned {

enum class SoundStep : std::uint8_t { first, middle, last };

/// The changes of rho and Theta after the step, without the part that the new W brings.
template <class Real> struct Known {
  Real rho;
  Real Theta;
};

/// What they add to the forces on the cell's lower face, and take from those on its upper one.
template <class Real> struct Thrust {
  Real on_lower;
  Real on_upper;
};

/// below W[k-1] + here W[k] + above W[k+1] = right
template <class Real> struct Equation {
  Real below;
  Real here;
  Real above;
  Real right;
};

/// W[k] = value - ratio W[k+1]
template <class Real> struct Eliminated {
  Real ratio = 0;
  Real value = 0;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Eliminated<Real> eliminate(const Equation<Real>& row,
                                                       const Eliminated<Real>& under) {
  const Real per_pivot = branchless::reciprocal(Kokkos::fma(-row.below, under.ratio, row.here));
  return {row.above * per_pivot, Kokkos::fma(-row.below, under.value, row.right) * per_pivot};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real substitute(const Eliminated<Real>& row, Real W_above) {
  return Kokkos::fma(-row.ratio, W_above, row.value);
}

/// What all the sound steps of a stage share, and what changes between them.
template <class Real> struct Sound {
  Dynamics<Real> start;
  Dynamics<Real>
      next;  ///< It holds W and the changes of rho and Theta, until the last step fills it.
  const Real* R[axes];
  const Real* R_Theta;
  const Real* a;
  const Real* theta;
  const Real* C;
  Real* mean[axes];  ///< of the mass fluxes. That of W holds the sum of W until the last step.
  const Real* S;
  Real* next_S;
  const Real* sum_of_S;
  Real* next_sum_of_S;
  const Real* sum_of_W;
  Real h;
  Kokkos::Array<Real, axes> h_per;  ///< h / spacing
  Real per_dz;
  Real elapsed;  ///< at the end of this step
  Real share;    ///< of one step in the stage
  int sy;
  int sz;

  /// The mass flux through the face before cell c, from a time and a sum of pressures.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION Real mass_flux(Index c, Real time, const Real* sum,
                                             Real scale) const {
    const Index before = c - (axis == along_x ? 1 : sy);
    return Kokkos::fma(-Real{0.5} * scale * h_per[axis] * (a[before] + a[c]), sum[c] - sum[before],
                       drift<axis>(c, time));
  }

  /// The same without the pressure.
  template <int axis> KOKKOS_FORCEINLINE_FUNCTION Real drift(Index c, Real time) const {
    return Kokkos::fma(time, R[axis][c], (axis == along_x ? start.U : start.V)[c]);
  }

  /// Its mean over the stage, in the last step.
  template <int axis> KOKKOS_FORCEINLINE_FUNCTION Real mean_flux(Index c) const {
    return mass_flux<axis>(c, Real{0.5} * (elapsed + h), sum_of_S, share);
  }

  /// Those of compress() and equation().
  template <SoundStep which> auto streams_up() const {
    const auto with = [&](auto... more) {
      return streams_of(start.U, start.V + sy, R[along_x], R[along_y] + sy, R[along_z], R_Theta,
                        theta + sy, C, old_W<which>() + sz, more...);
    };
    if constexpr (which == SoundStep::first)
      return with(a);
    else if constexpr (which == SoundStep::middle)
      return with(a + sy, S + sy, next.rho, next.Theta);
    else
      return with(a + sy, S + sy, next.rho, next.Theta, sum_of_S, next.U, next.V, mean[along_x],
                  mean[along_y]);
  }

  /// Those of finish().
  template <SoundStep which> auto streams_down() const {
    if constexpr (which == SoundStep::first)
      return streams_of(next_S, next.rho, next.Theta, next.W);
    else if constexpr (which == SoundStep::middle)
      return streams_of(next_S, next_sum_of_S, mean[along_z]);
    else
      return streams_of(start.rho, start.Theta, start.W, mean[along_z]);
  }

  template <SoundStep which> KOKKOS_FORCEINLINE_FUNCTION const Real* old_W() const {
    return which == SoundStep::first ? start.W : next.W;
  }

  template <SoundStep which, int axis> KOKKOS_FORCEINLINE_FUNCTION Real new_flux(Index c) const {
    return which == SoundStep::first ? drift<axis>(c, elapsed) : mass_flux<axis>(c, elapsed, S, 1);
  }

  template <SoundStep which>
  KOKKOS_FORCEINLINE_FUNCTION Known<Real> compress(const Level<Real>& level, Index c,
                                                   Thrust<Real>& thrust) const {
    using Kokkos::fma;
    constexpr bool is_first = which == SoundStep::first;
    const Real west = new_flux<which, along_x>(c);
    const Real east = new_flux<which, along_x>(c + 1);
    const Real south = new_flux<which, along_y>(c);
    const Real north = new_flux<which, along_y>(c + sy);
    const Real below = old_W<which>()[c];
    const Real above = old_W<which>()[c + sz];
    const Real rho = is_first ? 0 : next.rho[c];
    const Real Theta = is_first ? 0 : next.Theta[c];
    const Real* const t = theta + c;
    const Real vertical = Real{old_weight} * h_per[along_z];
    const Real mass = fma(vertical, above - below,
                          fma(h_per[along_y], north - south, h_per[along_x] * (east - west)));
    const Real heat = fma(vertical, above * (t[0] + t[sz]) - below * (t[level.up(-1)] + t[0]),
                          fma(h_per[along_y], north * (t[0] + t[sy]) - south * (t[-sy] + t[0]),
                              h_per[along_x] * (east * (t[0] + t[1]) - west * (t[-1] + t[0]))));
    const Known<Real> known{rho - mass, fma(-Real{0.5}, heat, fma(h, R_Theta[c], Theta))};
    const Real pressure =
        per_dz * C[c] * fma(Real{new_weight}, known.Theta, Real{old_weight} * Theta);
    const Real weight =
        Real{gravity / 2} * fma(Real{new_weight}, known.rho, Real{old_weight} * rho);
    thrust = {pressure + weight, pressure - weight};
    if constexpr (which == SoundStep::last) {
      const Real mean_U = mean_flux<along_x>(c);
      const Real mean_V = mean_flux<along_y>(c);
      next.U[c] = flushed(west);
      next.V[c] = flushed(south);
      mean[along_x][c] = mean_U;
      mean[along_y][c] = mean_V;
    }
    return known;
  }

  /// That for the face below cell c, which is not the floor. `thrust` is the net one on that face.
  template <SoundStep which>
  KOKKOS_FORCEINLINE_FUNCTION Equation<Real> equation(const Level<Real>& level, Index c,
                                                      Real thrust) const {
    using Kokkos::fma;
    const Real* const t = theta + c;
    const Real face_a = Real{0.5} * (a[c - sz] + a[c]);
    const Real e = Real{new_weight} * h_per[along_z];
    const Real A = Real{0.5} * e * e * face_a;
    const Real B = e * Real{new_weight} * h * Real{gravity / 2} * face_a;
    const Real lower = A * C[c - sz];
    const Real upper = A * C[c];
    return {.below = fma(-lower, t[level.up(-2)] + t[-sz], B),
            .here = fma(lower + upper, t[-sz] + t[0], fma(h, level.damping, Real{1.0})),
            .above = -fma(upper, t[0] + t[sz], B),
            .right = fma(h, fma(-face_a, thrust, R[along_z][c]), old_W<which>()[c])};
  }

  /// `below` and `above` are the new W.
  template <SoundStep which>
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Level<Real>& level, Index c,
                                          const Known<Real>& known, Real below, Real above) const {
    using Kokkos::fma;
    const Real* const t = theta + c;
    const Real e = Real{new_weight} * h_per[along_z];
    const Real rho = fma(-e, above - below, known.rho);
    const Real Theta =
        fma(-Real{0.5} * e, above * (t[0] + t[sz]) - below * (t[level.up(-1)] + t[0]), known.Theta);
    if constexpr (which == SoundStep::last) {
      const Real mean_W =
          share * fma(Real{new_weight}, below, fma(Real{old_weight}, start.W[c], sum_of_W[c]));
      const Real new_rho = start.rho[c] + rho;
      const Real new_Theta = start.Theta[c] + Theta;
      mean[along_z][c] = mean_W;
      next.rho[c] = flushed(new_rho);
      next.Theta[c] = flushed(new_Theta);
      next.W[c] = flushed(below);
      return;
    }
    if constexpr (which == SoundStep::first) {
      next_S[c] = C[c] * fma(Real{sound_damping}, Theta, Theta);
    } else {
      const Real sum = fma(C[c], fma(Real{sound_damping}, Theta - next.Theta[c], Theta), S[c]);
      const Real sum_of_sums = sum_of_S[c] + sum;
      mean[along_z][c] = sum_of_W[c] + below;
      next_S[c] = sum;
      next_sum_of_S[c] = sum_of_sums;
    }
    next.rho[c] = rho;
    next.Theta[c] = Theta;
    next.W[c] = below;
  }
};

/// The mean fluxes through the faces after the block's last cells. Item n of a level is a face
/// across y if n < nx, and otherwise one across x.
template <class Real> struct FarFaces {
  Sound<Real> sound;
  Block block;

  int items() const { return block.nx + block.ny; }

  KOKKOS_FUNCTION void operator()(Index level, Index item) const {
    const auto k = static_cast<int>(level);
    const auto n = static_cast<int>(item);
    if (n >= block.nx) {
      const Index c = block.at(k, n - block.nx, block.nx);
      sound.mean[along_x][c] = sound.template mean_flux<along_x>(c);
    } else if (block.sy != 0) {
      const Index c = block.at(k, block.ny, n);
      sound.mean[along_y][c] = sound.template mean_flux<along_y>(c);
    }
  }
};

}  // namespace squall::storm::tuned
