#pragma once

// The gravity wave of the case exact-wave.

#include <atmosphere/gravity_wave.hpp>
#include <weather/problem/problem.hpp>

#include <cmath>

namespace squall::weather {

/// The buoyancy frequency of air that has the same temperature at every height.
inline double isothermal_frequency(double temperature) {
  return gravity / std::sqrt(cp * temperature);
}

using atmosphere::WaveAmplitudes, atmosphere::WavePhase;

// Both have the same bits on every machine.
WaveAmplitudes wave_amplitudes(const Problem& problem, double z);
WavePhase wave_phase(const Problem& problem, double x, double time);

}  // namespace squall::weather
