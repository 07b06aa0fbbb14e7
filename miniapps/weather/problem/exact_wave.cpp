#include <weather/problem/exact_wave.hpp>

#include <weather/problem/background.hpp>

#include <numbers>

namespace squall::weather {
namespace {

atmosphere::GravityWave wave_of(const Problem& p) {
  return {{p.theta, gravity, rd, cp, gamma}, 2 * std::numbers::pi / p.length, p.height};
}

}  // namespace

WaveAmplitudes wave_amplitudes(const Problem& problem, double z) {
  const Background air = background_at(problem, z);
  return wave_of(problem).amplitudes(problem.wave, z, air.rho, air.theta);
}

WavePhase wave_phase(const Problem& problem, double x, double time) {
  return atmosphere::phase_of_turns((x - problem.wind * time) / problem.length -
                                    wave_of(problem).turns_after(time));
}

}  // namespace squall::weather
