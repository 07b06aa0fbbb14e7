#pragma once

// A gravity wave that solves the linearised equations exactly, as docs/scheme.md gives it.

#include <weather/problem/problem.hpp>

#include <cmath>

namespace squall::weather {

/// The buoyancy frequency of air that has the same temperature at every height.
inline double isothermal_frequency(double temperature) {
  return gravity / std::sqrt(cp * temperature);
}

/// The wave's amplitudes at one height. `w` goes with the cosine of the phase, and the others with
/// its sine.
struct WaveAmplitudes {
  double rho;
  double u;
  double w;
  double rho_theta;
};

struct WavePhase {
  double sine;
  double cosine;
};

// Both have the same bits on every machine.
WaveAmplitudes wave_amplitudes(const Problem& problem, double z);
WavePhase wave_phase(const Problem& problem, double x, double time);

}  // namespace squall::weather
