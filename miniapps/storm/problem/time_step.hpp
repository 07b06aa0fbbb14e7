#pragma once

// The time step follows from the problem alone, so it is the same on any split and after a restart.
// docs/storm-scheme.md gives the reasons for these rules.

#include <storm/problem/background.hpp>

namespace squall::storm {

/// The largest sum over the axes of |wind| dt / spacing at which the advection is stable.
inline constexpr double stable_courant = 1.42;
/// With fewer, a stage would have only one, which does not damp the sound.
inline constexpr int fewest_sound_steps = 4;
inline constexpr int most_sound_steps = 1000;

/// The fastest wind, as a share of the speed of sound, in which the step is known to be stable.
inline constexpr double largest_mach = 0.4;

/// What a problem's flow may come to, and the steps that are safe for that.
class StepLimits {
public:
  StepLimits(const Problem& problem, const Background& background);

  /// The largest in the background.
  double mach() const { return mach_; }
  /// A round number of seconds that is safe for the winds which the storm may raise.
  double safe_dt() const;
  /// With a longer step than this, even the undisturbed air is unstable.
  double longest_dt() const;
  /// The simulated seconds for which steps of this length amplify no noise that matters in the
  /// ground's frame.
  double time_in_ground_frame(double dt) const;
  /// The sound steps that a step needs to be stable.
  double needed_sound_steps(double dt) const;
  /// Those that a run takes by default.
  int usual_sound_steps(double dt) const;

private:
  double usual_sound_step() const;

  Problem problem_;
  double sound_step_;
  double mach_ = 0;
  double noise_growth_ = 0;     // in the ground's frame, in 1/s
  double sound_growth_ = 0;     // likewise; it matters only beyond some length of the step
  double background_rate_ = 0;  // the sum of |wind| / spacing
  double storm_rate_ = 0;       // what the storm adds to that
};

/// The speed that the bubbles can give a parcel of air without the help of condensation.
double fastest_dry_parcel(const Problem& problem, Background background);

/// The share of the stable range that a step takes, for this sum of |wind| / spacing.
double share_of_stable_range(const Problem& problem, double dt, double wind_rate);

/// The longest of the round steps, such as 5, 6 and 7.5 s, that is no longer than `dt`.
double round_step_below(double dt);

/// The problem with its automatic steps.
Problem with_safe_steps(Problem problem);

}  // namespace squall::storm
