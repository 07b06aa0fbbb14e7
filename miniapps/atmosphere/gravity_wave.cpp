#include <atmosphere/gravity_wave.hpp>

#include <squall/math/portable.hpp>

#include <cmath>

namespace squall::atmosphere {
namespace {

constexpr double half_turn = Kokkos::numbers::pi;

double cosine_of_turns(double turns) {
  const double quarters = 4 * std::abs(turns - std::round(turns));
  return quarters <= 1 ? portable::cos_quarter_turns(quarters)
                       : -portable::cos_quarter_turns(2 - quarters);
}

}  // namespace

WavePhase phase_of_turns(double turns) {
  return {cosine_of_turns(turns - 0.25), cosine_of_turns(turns)};
}

GravityWave::GravityWave(const Air& air, double wavenumber, double height)
    : g_(air.gravity),
      height_(height),
      k_(wavenumber),
      m_(half_turn / height),
      delta_(g_ / (air.rd * air.temperature)),
      c2_(air.gamma * air.rd * air.temperature),
      n2_(g_ * g_ / (air.cp * air.temperature)) {
  const double b = c2_ * (k_ * k_ + m_ * m_ + delta_ * delta_ / 4);
  const double product = c2_ * k_ * k_ * n2_;
  omega_ = std::sqrt(2 * product / (b + std::sqrt(b * b - 4 * product)));  // the smaller root
}

double GravityWave::turns_after(double time) const { return omega_ * time / (2 * half_turn); }

WaveAmplitudes GravityWave::amplitudes(double w, double z, double rho, double theta) const {
  const WavePhase mz = phase_of_turns(z / (2 * height_));
  const double growth = w * portable::exp(delta_ * z / 2);
  const double a = growth * omega_ * (c2_ * m_ * mz.cosine + (c2_ * delta_ / 2 - g_) * mz.sine) /
                   (omega_ * omega_ - c2_ * k_ * k_);
  const double here = growth * mz.sine;
  return {.rho = rho * (a / c2_ - n2_ / (g_ * omega_) * here),
          .u = k_ / omega_ * a,
          .w = here,
          .rho_theta = theta * rho * a / c2_};
}

}  // namespace squall::atmosphere
