#pragma once

// The background at the faces of a tile. `faces[c]` is the face before cell c of a thread's run,
// once every thread of the team has called load() and passed a barrier.

#include <weather/tuned/tile_shape.hpp>

namespace squall::weather {

/// Along x, it is the same for a whole line.
template <class Real> class RowFaces {
public:
  static constexpr std::size_t scratch_bytes = 0;

  template <class Team, class Tile>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Team& /*team*/, const Domain<Real>& domain,
                                        const Tile& tile) {
    face_ = domain.template face<Axis::x>(tile.k());
  }

  KOKKOS_FORCEINLINE_FUNCTION const Face<Real>& operator[](int /*c*/) const { return face_; }

private:
  Face<Real> face_;
};

/// Along z, it goes through scratch memory. Lanes are a run apart, so each would need a transaction
/// of its own to read it from device memory.
template <class Real, bool Viscous, class Shape> class ColumnFaces {
  static constexpr int members = Viscous ? 8 : 4;

public:
  static constexpr std::size_t scratch_bytes = sizeof(Real) * members * Shape::pitch;

  template <class Team, class Tile>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const Domain<Real>& domain,
                                        const Tile& tile) {
    values_ = static_cast<Real*>(team_scratch(team, scratch_bytes));
    run_ = team.team_rank() % group_lanes * Shape::run_pitch;
    SQUALL_UNROLL
    for (int done = 0; done < Shape::length; done += Shape::team_size) {
      const int n = done + team.team_rank();
      if (n >= Shape::length) return;
      Face<Real> face =
          domain.template face<Axis::z>(Kokkos::clamp(tile.rows().begin + n, 0, domain.nz));
      for_members(face, [&](int m, Real& x) { values_[m * Shape::pitch + Shape::place(n)] = x; });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Face<Real> operator[](int c) const {
    Face<Real> face{};
    for_members(face, [&](int m, Real& x) { x = values_[m * Shape::pitch + run_ + c]; });
    return face;
  }

private:
  /// Visits those that face_flux() reads.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void for_members(Face<Real>& face, const Visit& visit) {
    visit(0, face.at.scaled_rho);
    visit(1, face.at.scaled_rho_theta);
    visit(2, face.at.per_scaled_rho_theta);
    visit(3, face.at.scaled_pressure);
    if constexpr (Viscous) {
      visit(4, face.before.rho);
      visit(5, face.before.rho_theta);
      visit(6, face.after.rho);
      visit(7, face.after.rho_theta);
    }
  }

  /// Only a short run leaves the registers in which a compiler would keep its faces.
  std::conditional_t<(Shape::cells > 2), volatile Real, Real>* values_;
  int run_;
};

template <class Real, Axis A, bool Viscous, class Shape>
using TileFaces =
    std::conditional_t<A == Axis::x, RowFaces<Real>, ColumnFaces<Real, Viscous, Shape>>;

}  // namespace squall::weather
