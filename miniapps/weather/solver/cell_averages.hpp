#pragma once

#include <atmosphere/bubbles.hpp>
#include <atmosphere/bump.hpp>
#include <weather/physics/cell.hpp>
#include <weather/problem/background.hpp>
#include <weather/problem/exact_wave.hpp>
#include <weather/solver/stepper.hpp>

#include <squall/array/transfer.hpp>

namespace squall::weather {

/// The averages over a block's cells of the problem's wind and bubbles, and of its exact wave at a
/// given time. Column i and row k are numbered from this rank's first cell.
class CellAverages {
public:
  CellAverages(const Setup& setup, double time)
      : i0_(static_cast<double>(setup.block.x.own.first)),
        k0_(static_cast<double>(setup.block.z.own.first)),
        dx_(setup.problem.dx()),
        dz_(setup.problem.dz()),
        length_(setup.problem.length),
        in_temperature_(setup.problem.bubbles_are_temperature),
        keep_pressure_(setup.problem.bubbles_keep_pressure),
        wrap_(setup.problem.bubbles_wrap),
        has_wave_(setup.problem.wave != 0),
        bubbles_(to_device("squall::weather::bubbles", setup.problem.bubbles)) {
    const Problem& p = setup.problem;
    const auto& [x, z] = setup.block;
    air_ = tabulate<Background>(z.own, dz_, [&](double at) { return background_at(p, at); });
    if (!has_wave_) return;
    amplitudes_ =
        tabulate<WaveAmplitudes>(z.own, dz_, [&](double at) { return wave_amplitudes(p, at); });
    phases_ = tabulate<WavePhase>(x.own, dx_, [&](double at) { return wave_phase(p, at, time); });
  }

  KOKKOS_FUNCTION Cell<double> operator()(int i, int k) const {
    Cell<double> mean{};
    for (int point = 0; point < points * points; ++point) {
      const int n = point / points;
      const int m = point % points;
      const Cell<double> cell = at_point(i, m, k, n);
      for (int v = 0; v < variables; ++v)
        mean[v] = Kokkos::fma(weight(n) * weight(m), cell[v], mean[v]);
    }
    return mean;
  }

private:
  // Three-point Gauss-Legendre quadrature over a cell, whose centre is at 0.5.
  static constexpr int points = 3;
  KOKKOS_FUNCTION static double node(int n) { return 0.5 + (n - 1) * atmosphere::gauss_offset; }
  KOKKOS_FUNCTION static double weight(int n) { return n == 1 ? 4.0 / 9 : 5.0 / 18; }

  /// A function of one coordinate, at each point of each of these cells.
  template <class Value, class Function>
  static Array<Value**> tabulate(Interval cells, double spacing, const Function& function) {
    std::vector<Value> table;
    for (Index cell = cells.first; cell < cells.end(); ++cell) {
      for (int n = 0; n < points; ++n)
        table.push_back(function((static_cast<double>(cell) + node(n)) * spacing));
    }
    return to_device("squall::weather::profile", table).reshape(cells.size, points);
  }

  /// The state at point m of column i, and point n of row k.
  KOKKOS_FUNCTION Cell<double> at_point(int i, int m, int k, int n) const {
    const Background& air = air_(k, n);
    double warmth = 0;
    for (const Bump& bubble : bubbles_) {
      double x = (i0_ + i + node(m)) * dx_;
      if (wrap_) x -= length_ * Kokkos::round((x - bubble.x) / length_);  // its nearest image
      warmth += bump_at(bubble, x, (k0_ + k + node(n)) * dz_);
    }
    if (in_temperature_) warmth /= air.exner;
    // Pressure depends on rho theta alone, so to keep it the density must give way.
    double extra_density = keep_pressure_ ? -air.rho * warmth / (air.theta + warmth) : 0;
    double extra_rho_theta = keep_pressure_ ? 0 : air.rho * warmth;
    double u = air.wind;
    double w = 0;
    if (has_wave_) {
      const WaveAmplitudes& wave = amplitudes_(k, n);
      const WavePhase& phase = phases_(i, m);
      extra_density += wave.rho * phase.sine;
      extra_rho_theta += wave.rho_theta * phase.sine;
      u += wave.u * phase.sine;
      w += wave.w * phase.cosine;
    }
    const double density = air.rho + extra_density;
    return {{extra_density, density * u, density * w, extra_rho_theta}};
  }

  double i0_, k0_, dx_, dz_, length_;
  bool in_temperature_, keep_pressure_, wrap_, has_wave_;
  Array<Bump*> bubbles_;
  Array<Background**> air_;
  Array<WaveAmplitudes**> amplitudes_;
  Array<WavePhase**> phases_;
};

}  // namespace squall::weather
