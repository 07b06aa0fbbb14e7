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

#include <storm/tuned/level.hpp>

#include <squall/runtime/branchless.hpp>

namespace squall::storm::tuned {

enum class SoundStep : std::uint8_t { first, middle, last };

/// The changes of rho and Theta after the step, without the part that the new W brings.
struct Known {
  double rho;
  double Theta;
};

/// What they add to the forces on the cell's lower face, and take from those on its upper one.
struct Thrust {
  double on_lower;
  double on_upper;
};

/// below W[k-1] + here W[k] + above W[k+1] = right
struct Equation {
  double below;
  double here;
  double above;
  double right;
};

/// W[k] = value - ratio W[k+1]
struct Eliminated {
  double ratio = 0;
  double value = 0;
};

KOKKOS_FORCEINLINE_FUNCTION Eliminated eliminate(const Equation& row, const Eliminated& under) {
  const double per_pivot = branchless::reciprocal(Kokkos::fma(-row.below, under.ratio, row.here));
  return {row.above * per_pivot, Kokkos::fma(-row.below, under.value, row.right) * per_pivot};
}

KOKKOS_FORCEINLINE_FUNCTION double substitute(const Eliminated& row, double W_above) {
  return Kokkos::fma(-row.ratio, W_above, row.value);
}

/// What all the sound steps of a stage share, and what changes between them.
struct SoundData {
  State start;
  State next;  ///< It holds W and the changes of rho and Theta, until the last step fills it.
  const double* R[axes];
  const double* R_Theta;
  const double* a;
  const double* theta;
  const double* C;
  double* mean[axes];  ///< of the mass fluxes. That of W holds the sum of W until the last step.
  const double* S;
  double* next_S;
  const double* sum_of_S;
  double* next_sum_of_S;
  const double* sum_of_W;
  double h;
  double h_per[axes];  ///< h / spacing
  double per_dz;
  double elapsed;  ///< at the end of this step
  double share;    ///< of one step in the stage
  int sy;
  int sz;

  /// The mass flux through the face before cell c, from a time and a sum of pressures.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION double mass_flux(Index c, double time, const double* sum,
                                               double scale) const {
    const Index before = c - (axis == along_x ? 1 : sy);
    return Kokkos::fma(-0.5 * scale * h_per[axis] * (a[before] + a[c]), sum[c] - sum[before],
                       drift<axis>(c, time));
  }

  /// The same without the pressure.
  template <int axis> KOKKOS_FORCEINLINE_FUNCTION double drift(Index c, double time) const {
    return Kokkos::fma(time, R[axis][c], (axis == along_x ? start.U : start.V)[c]);
  }

  /// Its mean over the stage, in the last step.
  template <int axis> KOKKOS_FORCEINLINE_FUNCTION double mean_flux(Index c) const {
    return mass_flux<axis>(c, 0.5 * (elapsed + h), sum_of_S, share);
  }
};

template <SoundStep which> struct Sound : SoundData {
  static constexpr bool is_first = which == SoundStep::first;

  /// Those of compress() and equation().
  auto streams_up() const {
    const auto with = [&](auto... more) {
      return streams_of(start.U, start.V + sy, R[along_x], R[along_y] + sy, R[along_z], R_Theta,
                        theta + sy, C, old_W() + sz, more...);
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
  auto streams_down() const {
    if constexpr (which == SoundStep::first)
      return streams_of(next_S, next.rho, next.Theta, next.W);
    else if constexpr (which == SoundStep::middle)
      return streams_of(next_S, next_sum_of_S, mean[along_z]);
    else
      return streams_of(start.rho, start.Theta, start.W, mean[along_z]);
  }

  KOKKOS_FORCEINLINE_FUNCTION const double* old_W() const { return is_first ? start.W : next.W; }

  template <int axis> KOKKOS_FORCEINLINE_FUNCTION double new_flux(Index c) const {
    return is_first ? drift<axis>(c, elapsed) : mass_flux<axis>(c, elapsed, S, 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION Known compress(const Level& level, Index c, Thrust& thrust) const {
    using Kokkos::fma;
    const double west = new_flux<along_x>(c);
    const double east = new_flux<along_x>(c + 1);
    const double south = new_flux<along_y>(c);
    const double north = new_flux<along_y>(c + sy);
    const double below = old_W()[c];
    const double above = old_W()[c + sz];
    const double rho = is_first ? 0 : next.rho[c];
    const double Theta = is_first ? 0 : next.Theta[c];
    const double* const t = theta + c;
    const double vertical = old_weight * h_per[along_z];
    const double mass = fma(vertical, above - below,
                            fma(h_per[along_y], north - south, h_per[along_x] * (east - west)));
    const double heat = fma(vertical, above * (t[0] + t[sz]) - below * (t[level.up(-1)] + t[0]),
                            fma(h_per[along_y], north * (t[0] + t[sy]) - south * (t[-sy] + t[0]),
                                h_per[along_x] * (east * (t[0] + t[1]) - west * (t[-1] + t[0]))));
    const Known known{rho - mass, fma(-0.5, heat, fma(h, R_Theta[c], Theta))};
    const double pressure = per_dz * C[c] * fma(new_weight, known.Theta, old_weight * Theta);
    const double weight = gravity / 2 * fma(new_weight, known.rho, old_weight * rho);
    thrust = {pressure + weight, pressure - weight};
    if constexpr (which == SoundStep::last) {
      const double mean_U = mean_flux<along_x>(c);
      const double mean_V = mean_flux<along_y>(c);
      next.U[c] = flushed(west);
      next.V[c] = flushed(south);
      mean[along_x][c] = mean_U;
      mean[along_y][c] = mean_V;
    }
    return known;
  }

  /// That for the face below cell c, which is not the floor. `thrust` is the net one on that face.
  KOKKOS_FORCEINLINE_FUNCTION Equation equation(const Level& level, Index c, double thrust) const {
    using Kokkos::fma;
    const double* const t = theta + c;
    const double face_a = 0.5 * (a[c - sz] + a[c]);
    const double e = new_weight * h_per[along_z];
    const double A = 0.5 * e * e * face_a;
    const double B = e * new_weight * h * (gravity / 2) * face_a;
    const double lower = A * C[c - sz];
    const double upper = A * C[c];
    return {.below = fma(-lower, t[level.up(-2)] + t[-sz], B),
            .here = fma(lower + upper, t[-sz] + t[0], fma(h, level.damping, 1.0)),
            .above = -fma(upper, t[0] + t[sz], B),
            .right = fma(h, fma(-face_a, thrust, R[along_z][c]), old_W()[c])};
  }

  /// `below` and `above` are the new W.
  KOKKOS_FORCEINLINE_FUNCTION void finish(const Level& level, Index c, const Known& known,
                                          double below, double above) const {
    using Kokkos::fma;
    const double* const t = theta + c;
    const double e = new_weight * h_per[along_z];
    const double rho = fma(-e, above - below, known.rho);
    const double Theta =
        fma(-0.5 * e, above * (t[0] + t[sz]) - below * (t[level.up(-1)] + t[0]), known.Theta);
    if constexpr (which == SoundStep::last) {
      const double mean_W =
          share * fma(new_weight, below, fma(old_weight, start.W[c], sum_of_W[c]));
      const double new_rho = start.rho[c] + rho;
      const double new_Theta = start.Theta[c] + Theta;
      mean[along_z][c] = mean_W;
      next.rho[c] = flushed(new_rho);
      next.Theta[c] = flushed(new_Theta);
      next.W[c] = flushed(below);
      return;
    }
    if constexpr (is_first) {
      next_S[c] = C[c] * fma(sound_damping, Theta, Theta);
    } else {
      const double sum = fma(C[c], fma(sound_damping, Theta - next.Theta[c], Theta), S[c]);
      const double sum_of_sums = sum_of_S[c] + sum;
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
struct FarFaces {
  SoundData sound;
  Block block;

  int items() const { return block.nx + block.ny; }

  KOKKOS_FUNCTION void operator()(Index level, Index item) const {
    const auto k = static_cast<int>(level);
    const auto n = static_cast<int>(item);
    if (n >= block.nx) {
      const Index c = block.at(k, n - block.nx, block.nx);
      sound.mean[along_x][c] = sound.mean_flux<along_x>(c);
    } else if (block.sy != 0) {
      const Index c = block.at(k, block.ny, n);
      sound.mean[along_y][c] = sound.mean_flux<along_y>(c);
    }
  }
};

}  // namespace squall::storm::tuned
