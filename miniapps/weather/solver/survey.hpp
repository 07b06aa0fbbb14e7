#pragma once

#include <weather/solver/diagnostics.hpp>

template <> struct Kokkos::reduction_identity<squall::weather::Survey> {
  KOKKOS_FUNCTION static squall::weather::Survey sum() { return {}; }
};

namespace squall::weather {

/// Adds one cell to a Survey.
///
/// A step that is too long first amplifies sound waves of about four cells. The pressure of a slow
/// flow is smooth, so its fourth difference finds them long before they show in the wind. Cells at
/// the edge of a block have no such difference, but the waves never keep to those alone.
class SurveyCell {
public:
  SurveyCell(const Diagnostics& cells, const Setup& setup, const Signals& stable)
      : cells_(cells),
        columns_{2, static_cast<int>(setup.block.x.own.size) - 2},
        rows_{2, static_cast<int>(setup.block.z.own.size) - 2},
        stable_x_(stable.x),
        stable_z_(stable.z) {}

  KOKKOS_FUNCTION void operator()(Index row, Index column, Survey& survey) const {
    const auto k = static_cast<int>(row);
    const auto i = static_cast<int>(column);
    const Cell<double> q = cells_.state.load(i, k);
    const double volume = 1 / cells_.density(i, k);
    const double pressure =
        cells_.level(k).scaled_pressure / face_scale + cells_.pressure_departure(i, k);
    const double sound = Kokkos::sqrt(gamma * pressure * volume);
    const double w = Kokkos::abs(q[rho_w]) * volume;
    Survey own{sound + Kokkos::abs(q[rho_u]) * volume, sound + w, w};
    if (!(volume > 0 && Kokkos::isfinite(own.signal_x + own.signal_z))) {
      ++survey.broken_cells;
      return;
    }
    const double wind_per_rho_theta = sound / cells_.level(k).rho_theta;
    if (own.signal_x > stable_x_ && columns_.holds(i) && !is_near_inflow(i))
      own.noise = wind_per_rho_theta * ripple(i, k, 1, 0);
    if (own.signal_z > stable_z_ && rows_.holds(k) && !is_near_inflow(i))
      own.noise = Kokkos::max(own.noise, wind_per_rho_theta * ripple(i, k, 0, 1));
    survey += own;
  }

private:
  /// The amplitude of a wave of four cells in rho theta, along the direction (di, dk).
  KOKKOS_FUNCTION double ripple(int i, int k, int di, int dk) const {
    const auto pair = [&](int n) {
      return cells_.state.get(rho_theta, i - n * di, k - n * dk) +
             cells_.state.get(rho_theta, i + n * di, k + n * dk);
    };
    return Kokkos::abs(pair(2) - 4 * pair(1) + 3 * pair(0)) / 4;
  }

  /// The jet makes a true jump in the pressure at the periodic edge.
  KOKKOS_FUNCTION bool is_near_inflow(int i) const {
    constexpr int reach = 16;
    return cells_.domain.inflow.rows.size() > 0 &&
           !Range{reach, cells_.domain.nx - reach}.holds(cells_.i0 + i);
  }

  Diagnostics cells_;
  Range columns_;
  Range rows_;
  double stable_x_;
  double stable_z_;
};

}  // namespace squall::weather
