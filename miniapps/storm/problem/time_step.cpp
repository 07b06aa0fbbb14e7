#include <storm/problem/time_step.hpp>

#include <atmosphere/bump.hpp>
#include <storm/problem/ascent.hpp>

#include <cmath>

namespace squall::storm {
namespace {

constexpr double strong_updraft = 70;         // in m/s
constexpr double gust_per_updraft = 3.0 / 7;  // along each horizontal axis
constexpr double most_sound_steps_by_default = 12;
constexpr double longest_by_default = 20;  // in seconds

/// The speed that a parcel gains from its buoyancy.
double parcel_speed(const Background& air, int first, double kelvin, int direction, double dz) {
  double energy = 0;
  double most = 0;
  follow_parcel(air, first, kelvin, direction, [&](double lighter, bool /*is_saturated*/) {
    energy += direction * gravity * lighter * dz;
    most = std::max(most, energy);
  });
  return std::sqrt(2 * most);
}

/// The fastest of the parcels that go up or down, as the bubbles and the noise warm or cool each
/// layer.
double fastest_parcel(const Problem& problem, const Background& air, int direction) {
  const double dz = problem.spacing(along_z);
  double fastest = 0;
  for (int k = 0; k < std::ssize(air); ++k) {
    double kelvin = direction * problem.noise;
    for (const Bump& bubble : problem.bubbles) {
      const double up = ((k + 0.5) * dz - bubble.z) / bubble.radius_z;
      if (bubble.amplitude * direction > 0) kelvin += atmosphere::bump_at(bubble, up * up);
    }
    if (problem.bubbles_are_temperature) kelvin /= air[k].exner;
    fastest = std::max(fastest, parcel_speed(air, k, kelvin, direction, dz));
  }
  return fastest;
}

double speed_of_sound(const Problem& problem, const Background& air) {
  double hottest = 0;
  for (const Layer& layer : air) hottest = std::max(hottest, layer.pressure / (rd * layer.rho));
  for (const Bump& bubble : problem.bubbles) hottest += std::max(bubble.amplitude, 0.0);
  return std::max(360.0, std::sqrt(cp_over_cv * rd * hottest));
}

}  // namespace

StepLimits::StepLimits(const Problem& problem, const Background& background) : problem_(problem) {
  const double per_dx = problem.per_spacing(along_x);
  const double per_dy = problem.per_spacing(along_y);
  const double per_dz = problem.per_spacing(along_z);
  for (const Layer& layer : background) {
    const double u = problem.spans(along_x) ? layer.u : 0;
    const double v = problem.spans(along_y) ? layer.v : 0;
    const double sound = std::sqrt(cp_over_cv * layer.pressure / layer.rho);
    const double mach = std::sqrt(u * u + v * v) / sound;
    const double rate = std::abs(u) * per_dx + std::abs(v) * per_dy;
    mach_ = std::max(mach_, mach);
    background_rate_ = std::max(background_rate_, rate);
    noise_growth_ = std::max(noise_growth_, rate * mach * mach);
    sound_growth_ =
        std::max(sound_growth_, mach * mach * sound * std::sqrt(per_dx * per_dx + per_dy * per_dy));
  }
  const double updraft =
      std::max(fastest_parcel(problem, background, 1), is_moist(background) ? strong_updraft : 0);
  const double downdraft = fastest_parcel(problem, background, -1);
  storm_rate_ = std::max(updraft, downdraft) * per_dz +
                std::max(gust_per_updraft * updraft, downdraft) * (per_dx + per_dy);
  sound_step_ = 0.6 / (speed_of_sound(problem, background) * std::max(per_dx, per_dy));
}

/// The sound step is of first order in time, so the exact wave shortens it faster than its cells.
double StepLimits::usual_sound_step() const {
  if (problem_.wave == 0) return sound_step_;
  std::int64_t fewest = 2 * problem_.nz;  // cells in a wavelength
  for (const Axis axis : {along_y, along_x}) {
    if (problem_.spans(axis)) fewest = std::min(fewest, problem_.cells(axis));
  }
  return sound_step_ * std::min(1.0, 12 / static_cast<double>(fewest));
}

double StepLimits::safe_dt() const {
  const double share = share_of_stable_range(problem_, 1, background_rate_ + storm_rate_);
  const double longest = std::min({share > 0 ? 1 / share : INFINITY, longest_by_default,
                                   most_sound_steps_by_default * usual_sound_step()});
  return problem_.wave == 0 ? round_step_below(longest) : longest;
}

double StepLimits::longest_dt() const {
  const double share = share_of_stable_range(problem_, 1, background_rate_);
  return std::min(share > 0 ? 1 / share : INFINITY, most_sound_steps * sound_step_);
}

double StepLimits::time_in_ground_frame(double dt) const {
  if (dt * sound_growth_ > 0.085) return 0;
  return noise_growth_ > 0 ? 2.1 / noise_growth_ : INFINITY;
}

double StepLimits::needed_sound_steps(double dt) const {
  return std::max<double>(std::ceil(dt / sound_step_ - 1e-9), fewest_sound_steps);
}

int StepLimits::usual_sound_steps(double dt) const {
  return static_cast<int>(std::clamp<double>(std::ceil(dt / usual_sound_step() - 1e-9),
                                             fewest_sound_steps, most_sound_steps));
}

double fastest_dry_parcel(const Problem& problem, Background background) {
  for (Layer& layer : background) layer.qv = 0;
  return std::max(fastest_parcel(problem, background, 1), fastest_parcel(problem, background, -1));
}

double share_of_stable_range(const Problem& problem, double dt, double wind_rate) {
  double decay = 0;  // of the shortest wave, by viscosity
  for (int axis = 0; axis < axes; ++axis)
    decay += 4 * problem.viscosity * problem.per_spacing(axis) * problem.per_spacing(axis);
  return dt * (wind_rate / stable_courant + decay / 2);
}

double round_step_below(double dt) {
  double parts = 1;  // Dividing by a power of ten gives the nearest double to a short decimal.
  while (dt * parts < 100) parts *= 10;
  for (const double digits : {750, 600, 500, 400, 300, 250, 200, 150, 120}) {
    if (digits / parts <= dt) return digits / parts;
  }
  return 100 / parts;
}

Problem with_safe_steps(Problem problem) {
  const StepLimits limits(problem, background_of(problem));
  problem.dt = limits.safe_dt();
  problem.sound_steps = limits.usual_sound_steps(problem.dt);
  return problem;
}

}  // namespace squall::storm
