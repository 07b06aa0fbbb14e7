#include <weather/problem/exact_wave.hpp>

#include <weather/problem/background.hpp>

#include <squall/math/portable.hpp>

namespace squall::weather {
namespace {

constexpr double half_turn = Kokkos::numbers::pi;

double cosine_of_turns(double turns) {
  const double quarters = 4 * std::abs(turns - std::round(turns));
  return quarters <= 1 ? portable::cos_quarter_turns(quarters)
                       : -portable::cos_quarter_turns(2 - quarters);
}

WavePhase phase_of_turns(double turns) {
  return {cosine_of_turns(turns - 0.25), cosine_of_turns(turns)};
}

/// The wave's constants, under the manual's names.
struct Mode {
  double k, m, delta, c2, n2, omega;

  explicit Mode(const Problem& p)
      : k(2 * half_turn / p.length),
        m(half_turn / p.height),
        delta(gravity / (rd * p.theta)),
        c2(gamma * rd * p.theta),
        n2(gravity * gravity / (cp * p.theta)) {
    const double b = c2 * (k * k + m * m + delta * delta / 4);
    const double product = c2 * k * k * n2;
    omega = std::sqrt(2 * product / (b + std::sqrt(b * b - 4 * product)));  // the smaller root
  }
};

}  // namespace

WaveAmplitudes wave_amplitudes(const Problem& problem, double z) {
  const auto [k, m, delta, c2, n2, omega] = Mode(problem);
  const Background air = background_at(problem, z);
  const WavePhase mz = phase_of_turns(z / (2 * problem.height));
  const double growth = problem.wave * portable::exp(delta * z / 2);
  const double a = growth * omega * (c2 * m * mz.cosine + (c2 * delta / 2 - gravity) * mz.sine) /
                   (omega * omega - c2 * k * k);
  const double w = growth * mz.sine;
  return {.rho = air.rho * (a / c2 - n2 / (gravity * omega) * w),
          .u = k / omega * a,
          .w = w,
          .rho_theta = air.theta * air.rho * a / c2};
}

WavePhase wave_phase(const Problem& problem, double x, double time) {
  return phase_of_turns((x - problem.wind * time) / problem.length -
                        Mode(problem).omega * time / (2 * half_turn));
}

}  // namespace squall::weather
