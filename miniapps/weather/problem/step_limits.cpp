#include <weather/problem/step_limits.hpp>

#include <weather/problem/background.hpp>

#include <cmath>

namespace squall::weather {
namespace {

constexpr double room_to_spare = 1.08;

/// Enough heights to stand for the background of a grid of any size.
constexpr int sampled_heights = 1024;

double sound_in(const Background& air) { return std::sqrt(gamma * air.pressure / air.rho); }

/// The speed that air of this relative buoyancy reaches, in a body of this radius.
double plume_speed(double buoyancy, double radius) {
  return std::sqrt(2 * gravity * std::abs(buoyancy) * radius);
}

}  // namespace

StepLimits::StepLimits(const Problem& problem, const std::vector<RowSummary>& rows)
    : problem_(problem) {
  add_profile(rows);
  add_bubbles();
  forced_ = std::max(forced_, std::sqrt(2000 * std::abs(problem.updraft)));  // It acts over 1 km.
  if (problem.inflow == 0) return;
  const double wind = background_at(problem, 0.75 * problem.height).wind;
  forced_ = std::max(forced_, 1.1 * std::abs(problem.inflow - wind));
}

void StepLimits::add_profile(const std::vector<RowSummary>& rows) {
  const std::int64_t count =
      rows.empty() ? std::min<std::int64_t>(problem_.nz, sampled_heights) : std::ssize(rows);
  const double depth = problem_.height / static_cast<double>(count);
  Background below{};
  double warmest_below = 0;
  double slowest = HUGE_VAL;
  double fastest = -HUGE_VAL;
  double mixed = 0;
  for (std::int64_t k = 0; k < count; ++k) {
    Background air = background_at(problem_, (static_cast<double>(k) + 0.5) * depth);
    double sound = sound_in(air);
    if (!rows.empty()) {
      const RowSummary& row = rows[k];
      sound *= std::sqrt(1 + row.warmth / air.theta);
      air.theta += row.warmth;
      air.wind = row.wind;
      start_.raise_to(row.signals);
      rising_ = std::max(rising_, plume_speed(row.warmest / air.theta, problem_.height / 5));
      falling_ = std::max(
          {falling_, plume_speed(row.coldest / air.theta, problem_.height / 5), row.eddies});
    }
    calm_.raise_to({sound + std::abs(air.wind), sound});

    // Air that is colder than some below it overturns. So does a shear whose Richardson number is
    // under a quarter.
    warmest_below = std::max(warmest_below, air.theta);
    forced_ = std::max(forced_, plume_speed(warmest_below / air.theta - 1, problem_.height / 2));
    const double shear = k == 0 ? 0 : std::abs(air.wind - below.wind);
    if (gravity * depth * (1 - below.theta / air.theta) < shear * shear / 4) mixed += shear;
    slowest = std::min(slowest, air.wind);
    fastest = std::max(fastest, air.wind);
    below = air;
  }
  sheared_ = std::min(mixed, fastest - slowest) / 2;
  start_.raise_to(calm_);
}

void StepLimits::add_bubbles() {
  const Problem& p = problem_;
  for (const Bump& bubble : p.bubbles) {
    double kelvin = 0;  // at its centre, where others may add to it
    for (const Bump& other : p.bubbles) {
      const double x = std::remainder(bubble.x - other.x, p.length) / other.radius_x;
      const double z = (bubble.z - other.z) / other.radius_z;
      if (other.amplitude * bubble.amplitude > 0)
        kelvin += other.amplitude * std::max(0.0, 1 - x * x - z * z);
    }
    const Background air = background_at(p, std::clamp(bubble.z, 0.0, p.height));
    const double warmth =
        std::max(kelvin / (p.bubbles_are_temperature ? air.exner : 1) / air.theta, -0.9);
    // A bubble that keeps the density first expands or shrinks, which leaves it less buoyancy.
    const double buoyancy =
        p.bubbles_keep_pressure ? warmth / std::min(1.0, 1 + warmth) : warmth / gamma;
    double& speed = warmth > 0 ? rising_ : falling_;
    speed = std::max(speed, plume_speed(buoyancy, std::min(bubble.radius_z, p.height)));
    const double sound = sound_in(air) * (1 + warmth * (p.bubbles_keep_pressure ? 1 : gamma) / 2);
    start_.raise_to({sound + std::abs(air.wind), sound});
  }
}

Signals StepLimits::expected(double share_of_falling) const {
  const double added = std::max(share_of_falling * falling_, forced_);
  return {std::max(start_.x + rising_ / 3, calm_.x + added) + sheared_,
          std::max(start_.z + 0.6 * rising_, calm_.z + added) + sheared_};
}

double StepLimits::safe_cfl() const {
  // Cold air is fastest for a short while, as it meets the ground. On a coarse grid that is too few
  // steps for a wave to grow.
  const bool is_coarse = problem_.height <= 200 * std::min(problem_.dx(), problem_.dz());
  return expected(is_coarse ? 0.6 : 1).are_within(stable_signals(problem_)) ? problem_.cfl
                                                                            : cfl_after({});
}

double StepLimits::cfl_after(const Signals& seen) const {
  Signals signals = expected(1);
  signals.raise_to(seen);
  return cfl_for(problem_, signals.times(room_to_spare));
}

}  // namespace squall::weather
