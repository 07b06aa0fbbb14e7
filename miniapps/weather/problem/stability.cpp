#include <weather/problem/stability.hpp>

#include <cmath>

namespace squall::weather {
namespace {

/// The square of what a sweep multiplies a wave by. `s` is the squared sine of half the wave's
/// phase from one cell to the next, `courant` the cells that it crosses in a step, and `diffusion`
/// the viscosity times the step over the squared spacing.
double squared_gain(const Problem& p, double s, double courant, double diffusion) {
  const bool sixth = p.faces == FaceOrder::sixth;
  const double turn =
      courant * 2 * std::sqrt(s * (1 - s)) * (1 + 2 * s / 3 + (sixth ? 8 * s * s / 15 : 0));
  double real = 1;
  double imaginary = 0;
  for (const double share : {1.0 / 3, 0.5, 1.0}) {
    const double beta = p.hyperviscosity + p.damping_rate * share * p.dt();
    const double loss = beta * s * s * (sixth ? s : 1) + share * diffusion * 4 * s;
    const double next_real = 1 - loss * real + share * turn * imaginary;
    imaginary = -loss * imaginary - share * turn * real;
    real = next_real;
  }
  return real * real + imaginary * imaginary;
}

/// Viscosity acts on some of the variables alone, so waves must be stable with it and without.
bool is_stable(const Problem& p, double spacing, double speed) {
  constexpr int waves = 128;
  for (int n = 1; n <= waves; ++n) {
    for (const double diffusion : {0.0, p.viscosity * p.dt() / (spacing * spacing)}) {
      if (squared_gain(p, 1.0 * n / waves, speed * p.dt() / spacing, diffusion) > 1 + 1e-12)
        return false;
    }
  }
  return true;
}

double stable_speed(const Problem& p, double spacing) {
  if (!is_stable(p, spacing, 0)) return 0;
  double stable = 0;
  double unstable = 2 * spacing / p.dt();
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (stable + unstable) / 2;
    (is_stable(p, spacing, middle) ? stable : unstable) = middle;
  }
  return stable;
}

}  // namespace

Signals stable_signals(const Problem& problem) {
  return {stable_speed(problem, problem.dx()), stable_speed(problem, problem.dz())};
}

double cfl_for(Problem problem, const Signals& signals) {
  const double most = problem.cfl;
  for (std::int64_t parts = 10; parts <= 10'000'000; parts *= 10) {
    for (int digits = 99; digits >= 10; --digits) {
      problem.cfl = digits / static_cast<double>(parts);
      // Trying the signals themselves first saves most of the searches.
      if (problem.cfl <= most && is_stable(problem, problem.dx(), signals.x) &&
          is_stable(problem, problem.dz(), signals.z) &&
          signals.are_within(stable_signals(problem)))
        return problem.cfl;
    }
  }
  return 0;
}

}  // namespace squall::weather
