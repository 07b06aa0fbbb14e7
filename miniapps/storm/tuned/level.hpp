#pragma once

// All that depends on the height alone is in a table. The floor and the lid then need no branch:
// beside them a stencil has other weights, and offsets that stay inside the column.

#include <storm/tuned/block.hpp>

namespace squall::storm::tuned {

/// A flux is m (s[0] s1 + s[1] s2 + s[2] s3) - |m| (d[0] d1 + d[1] d2 + s[2] d3).
template <class Real> struct Weights {
  Real s[3];
  Real d[2];
};

/// For a face that has `room` points on its nearer side.
template <class Real> KOKKOS_FORCEINLINE_FUNCTION constexpr Weights<Real> weights_for(Index room) {
  if (room <= 0) return {};
  if (room == 1) return {{0.5, 0, 0}, {0, 0}};
  if (room == 2) return {{7. / 12, -1. / 12, 0}, {3. / 12, -1. / 12}};
  return {{37. / 60, -8. / 60, 1. / 60}, {10. / 60, -5. / 60}};
}

/// The profiles whose departures the viscosity acts on.
enum Profile : std::uint8_t { of_nothing, of_v, of_u, of_theta, of_vapour };

template <class Real> struct Level {
  Real rho;
  Real rho_below;
  Real Theta;
  Real per_Theta;
  Real pressure;
  Real Qv;
  Real damping;
  Real u;
  Real v;
  // These have a value for the lower face, and one for the upper.
  Weights<Real> of_centres[2];
  Weights<Real> of_faces[2];    ///< for w
  Real is_open[2];              ///< 0 for the floor and the lid, and 1 elsewhere
  Real rise[of_vapour + 1][2];  ///< of each profile across the face
  int offsets[7];

  /// The offset of the point that is n levels up, from -3 to 3.
  KOKKOS_FORCEINLINE_FUNCTION int up(int n) const { return offsets[n + 3]; }
  /// The same along any axis, in a block whose y has the stride `sy`.
  KOKKOS_FORCEINLINE_FUNCTION int along(int axis, int n, int sy) const {
    return axis == along_z ? up(n) : axis == along_y ? n * sy : n;
  }
};

template <class Real>
std::vector<Level<Real>> levels_of(const Background& air, const Block& block) {
  const int nz = block.nz;
  const auto real = [](double value) { return static_cast<Real>(value); };
  // These are rounded as the diagnosis rounds them, so that undisturbed air has no departure.
  const auto profiles = [&](int k) {
    const Layer& l = air[std::clamp(k, 0, nz - 1)];
    const Real per_rho = 1 / real(l.rho);
    return std::array{Real{0}, real(l.rho * l.v) / real(l.rho), real(l.rho * l.u) / real(l.rho),
                      real(l.Theta) * per_rho, real(l.rho * l.qv) * per_rho};
  };
  std::vector<Level<Real>> levels(nz);
  for (int k = 0; k < nz; ++k) {
    Level<Real>& level = levels[k];
    level.rho = real(air[k].rho);
    level.rho_below = real(air[std::max(k - 1, 0)].rho);
    level.Theta = real(air[k].Theta);
    level.per_Theta = real(1 / air[k].Theta);
    level.pressure = real(air[k].pressure);
    level.Qv = real(air[k].rho * air[k].qv);
    level.damping = real(air[k].damping);
    level.u = real(air[k].u);
    level.v = real(air[k].v);
    for (const int side : {0, 1}) {
      const int face = k + side;
      level.of_centres[side] = weights_for<Real>(std::min(face, nz - face));
      level.of_faces[side] = weights_for<Real>(std::min(face, nz + 1 - face));
      level.is_open[side] = face > 0 && face < nz ? 1 : 0;
      for (int n = 0; n <= of_vapour; ++n)
        level.rise[n][side] = profiles(face)[n] - profiles(face - 1)[n];
    }
    for (int n = -3; n <= 3; ++n) level.offsets[n + 3] = (std::clamp(k + n, 0, nz) - k) * block.sz;
  }
  return levels;
}

}  // namespace squall::storm::tuned
