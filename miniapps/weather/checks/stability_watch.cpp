#include <weather/checks/stability_watch.hpp>

#include <weather/problem/step_limits.hpp>

#include <fmt/format.h>

namespace squall::weather {
namespace {

// A flow may pass the stable range in a small place and for a short while, without harm. It may do
// so by this factor, and as long as the noise stays under this share of the strongest vertical
// wind.
constexpr double largest_excess = 1.1;
constexpr double largest_noise = 0.03;
constexpr double largest_noise_of_a_jet = 0.3;  // Its edge sheds short waves at any time step.

}  // namespace

StabilityWatch::StabilityWatch(const Solver& solver)
    : solver_(solver), stable_(stable_signals(solver.problem())) {}

Health StabilityWatch::look(std::int64_t step) {
  last_ = solver_.survey(stable_);
  step_ = step;
  if (last_.broken_cells > 0) return {last_.broken_cells};
  fastest_.raise_to(last_.signals());
  const double share = solver_.problem().inflow > 0 ? largest_noise_of_a_jet : largest_noise;
  is_stable_ = last_.signals().are_within(stable_.times(step == 0 ? 1 : largest_excess)) &&
               last_.noise <= share * last_.vertical_wind;
  return {0, is_stable_};
}

Check StabilityWatch::stability() const {
  if (is_stable_ && last_.broken_cells == 0) return Check::at_most("stable", 0, 0);
  if (step_ == 0 && is_stable_) return Check::skipped("stable", "the first state is not finite");
  const Problem& p = solver_.problem();
  const bool is_x = fastest_.x * stable_.z >= fastest_.z * stable_.x;
  const double limit = is_x ? stable_.x : stable_.z;
  std::string cause = "may be the cause of the blow-up";
  Signals seen = fastest_;
  if (is_stable_) {  // What came between the last two looks is unknown.
    seen.raise_to(stable_);
    seen = seen.times(1.25);
  } else if (limit == 0) {
    cause = "is too long for this viscosity or damping";
  } else {
    cause = fmt::format("carries sound and wind of {:.0f} m/s, but they reach {:.0f} m/s {}", limit,
                        is_x ? fastest_.x : fastest_.z,
                        step_ == 0 ? "at the start" : text("by step ", step_));
  }
  const double cfl = StepLimits(p).cfl_after(seen.times(step_ == 0 ? 1 : 1.05));
  return Check::at_most(
      "stable", 1, 0,
      fmt::format(
          "the time step of {:.6g} s (--cfl {}) {}; use --cfl {}, in a new run or a --branch",
          p.dt(), p.cfl, cause, cfl));
}

}  // namespace squall::weather
