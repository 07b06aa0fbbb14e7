#pragma once

// All that depends on the height alone is in a table. The floor and the lid then need no branch:
// beside them a stencil has other weights, and offsets that stay inside the column.

#include <storm/tuned/block.hpp>

namespace squall::storm::tuned {

/// A flux is m (s[0] s1 + s[1] s2 + s[2] s3) - |m| (d[0] d1 + d[1] d2 + s[2] d3).
struct Weights {
  double s[3];
  double d[2];
};

/// For a face that has `room` points on its nearer side.
KOKKOS_FORCEINLINE_FUNCTION constexpr Weights weights_for(Index room) {
  if (room <= 0) return {};
  if (room == 1) return {{0.5, 0, 0}, {0, 0}};
  if (room == 2) return {{7. / 12, -1. / 12, 0}, {3. / 12, -1. / 12}};
  return {{37. / 60, -8. / 60, 1. / 60}, {10. / 60, -5. / 60}};
}

/// The profiles whose departures the viscosity acts on.
enum Profile : std::uint8_t { of_nothing, of_v, of_u, of_theta, of_vapour };

struct Level {
  double rho;
  double rho_below;
  double Theta;
  double per_Theta;
  double pressure;
  double Qv;
  double damping;
  double u;
  double v;
  // These have a value for the lower face, and one for the upper.
  Weights of_centres[2];
  Weights of_faces[2];            ///< for w
  double is_open[2];              ///< 0 for the floor and the lid, and 1 elsewhere
  double rise[of_vapour + 1][2];  ///< of each profile across the face
  int offsets[7];

  /// The offset of the point that is n levels up, from -3 to 3.
  KOKKOS_FORCEINLINE_FUNCTION int up(int n) const { return offsets[n + 3]; }
};

inline std::vector<Level> levels_of(const Background& air, const Block& block) {
  const int nz = block.nz;
  // These are rounded as the diagnosis rounds them, so that undisturbed air has no departure.
  const auto profiles = [&](int k) {
    const Layer& l = air[std::clamp(k, 0, nz - 1)];
    const double per_rho = 1 / l.rho;
    return std::array{0.0, l.rho * l.v / l.rho, l.rho * l.u / l.rho, l.Theta * per_rho,
                      l.rho * l.qv * per_rho};
  };
  std::vector<Level> levels(nz);
  for (int k = 0; k < nz; ++k) {
    Level& level = levels[k];
    level.rho = air[k].rho;
    level.rho_below = air[std::max(k - 1, 0)].rho;
    level.Theta = air[k].Theta;
    level.per_Theta = 1 / air[k].Theta;
    level.pressure = air[k].pressure;
    level.Qv = air[k].rho * air[k].qv;
    level.damping = air[k].damping;
    level.u = air[k].u;
    level.v = air[k].v;
    for (const int side : {0, 1}) {
      const int face = k + side;
      level.of_centres[side] = weights_for(std::min(face, nz - face));
      level.of_faces[side] = weights_for(std::min(face, nz + 1 - face));
      level.is_open[side] = face > 0 && face < nz ? 1 : 0;
      for (int n = 0; n <= of_vapour; ++n)
        level.rise[n][side] = profiles(face)[n] - profiles(face - 1)[n];
    }
    for (int n = -3; n <= 3; ++n) level.offsets[n + 3] = (std::clamp(k + n, 0, nz) - k) * block.sz;
  }
  return levels;
}

}  // namespace squall::storm::tuned
