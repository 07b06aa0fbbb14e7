#pragma once

// A gravity wave that solves the linearised equations exactly, in isothermal air between a rigid
// floor and lid. docs/scheme.md gives its formulas. All of this has the same bits on every machine.

namespace squall::atmosphere {

/// The wave's amplitudes at one height. `w` goes with the cosine of the phase, and the others with
/// its sine. `u` is along the way in which the wave travels.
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

WavePhase phase_of_turns(double turns);

class GravityWave {
public:
  struct Air {
    double temperature;
    double gravity;
    double rd;
    double cp;
    double gamma;
  };

  /// `wavenumber` is the horizontal one. Half a wavelength fits into `height`.
  GravityWave(const Air& air, double wavenumber, double height);

  /// The turns of its phase in this time, as the wind sees them.
  double turns_after(double time) const;

  /// `w` is the amplitude of the vertical wind. `rho` and `theta` are the background's at z.
  WaveAmplitudes amplitudes(double w, double z, double rho, double theta) const;

private:
  // These have the manual's names.
  double g_, height_, k_, m_, delta_, c2_, n2_, omega_;
};

}  // namespace squall::atmosphere
