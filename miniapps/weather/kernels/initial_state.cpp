#include <weather/kernels/initial_state.hpp>

#include <weather/background.hpp>
#include <weather/bubbles.hpp>
#include <weather/kernels/any_field.hpp>
#include <weather/physics/bump.hpp>

#include <squall/array/transfer.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather {
namespace {

// Three-point Gauss-Legendre quadrature over a cell, whose centre is at 0.5.
constexpr int points = 3;
KOKKOS_INLINE_FUNCTION double node(int n) { return 0.5 + (n - 1) * gauss_offset; }
KOKKOS_INLINE_FUNCTION double weight(int n) { return n == 1 ? 4.0 / 9 : 5.0 / 18; }

}  // namespace

void fill_initial_state(const Setup& setup, const StateView& view) {
  const Problem& problem = setup.problem;
  const Decomposition& block = setup.block;
  const AnyField state(view);
  const double dx = problem.dx();
  const double dz = problem.dz();
  const auto i0 = static_cast<double>(block.x.own.first);
  const auto k0 = static_cast<double>(block.z.own.first);
  std::vector<Background> table;
  for (int k = 0; k < block.z.own.size; ++k) {
    for (int n = 0; n < points; ++n)
      table.push_back(background_at(problem, (k0 + k + node(n)) * dz));
  }
  const auto air = to_device("squall::weather::air", table).reshape(block.z.own.size, points);
  const auto bubbles = to_device("squall::weather::bubbles", problem.bubbles);
  const bool in_temperature = problem.bubbles_are_temperature;
  const bool keep_pressure = problem.bubbles_keep_pressure;
  const double wind = problem.wind;
  const double length = problem.length;
  const bool wrap = problem.bubbles_wrap;

  parallel_for(
      setup.instance.as<DefaultExec>(), "squall::weather::initial_state",
      Bounds<2>(block.z.own.size, block.x.own.size), KOKKOS_LAMBDA(int k, int i) {
        Cell<double> mean{};
        for (int point = 0; point < points * points; ++point) {
          const int n = point / points;
          const int m = point % points;
          const Background& here = air(k, n);
          double warmth = 0;
          for (const Bump& bubble : bubbles) {
            double x = (i0 + i + node(m)) * dx;
            if (wrap) x -= length * Kokkos::round((x - bubble.x) / length);  // its nearest image
            warmth += bump_at(bubble, x, (k0 + k + node(n)) * dz);
          }
          if (in_temperature) warmth /= here.exner;
          // Pressure depends on rho theta alone, so to keep it the density must give way.
          const double extra_density =
              keep_pressure ? -here.rho * warmth / (here.theta + warmth) : 0;
          const Cell<double> cell{{extra_density, (here.rho + extra_density) * wind, 0,
                                   keep_pressure ? 0 : here.rho * warmth}};
          for (int v = 0; v < variables; ++v)
            mean[v] = Kokkos::fma(weight(n) * weight(m), cell[v], mean[v]);
        }
        for (int v = 0; v < variables; ++v) state.set(v, i, k, mean[v]);
      });
}

}  // namespace squall::weather
