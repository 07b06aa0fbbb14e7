#include <storm/checks/watch.hpp>

#include <storm/problem/time_step.hpp>

#include <fmt/format.h>

#include <cmath>
#include <span>

namespace squall::storm {
namespace {

constexpr std::int64_t steps_between_glances = 8;
/// A flow may pass the stable range by this factor, in a small place and for a short while.
constexpr double largest_excess = 1.1;

}  // namespace

bool Watch::is_stable() const {
  return share_of_stable_range(solver_.problem(), solver_.problem().dt, fastest_) <= largest_excess;
}

void Watch::after_step(std::int64_t step) {
  if (step % steps_between_glances == 0) gauge_.measure();
}

bool Watch::looks_healthy() {
  for (const double rate : gauge_.take()) {
    if (is_stable()) fastest_ = std::max(fastest_, rate);
  }
  fastest_ = solver_.grid().comm().max(fastest_);
  return is_stable();
}

Health Watch::inspect() {
  after_step(0);
  const std::int64_t broken = solver_.broken_cells();
  is_broken_ = broken > 0;
  if (solver_.is_moist()) {
    for (const FieldView* const water : std::span(solver_.state()).subspan(rho_qv)) {
      const Extremes found = extremes_of(solver_.grid(), *water, solver_.instance());
      least_water_ = std::min(least_water_, found.min);
    }
  }
  return {broken, looks_healthy()};
}

Check Watch::stability() const {
  if (is_stable() && !is_broken_) return Check::at_most("stable", 0, 0);
  const Problem& p = solver_.problem();
  const double safe = std::min(round_step_below(0.7 * p.dt), with_safe_steps(p).dt);
  if (is_stable() || !std::isfinite(fastest_)) {
    return Check::at_most("stable", 1, 0,
                          fmt::format("the time step of {:.6g} s may be the cause of the blow-up; "
                                      "use --dt {:.6g}, in a new run or a --branch",
                                      p.dt, safe));
  }
  // The further the winds were past the limit, the faster they were still growing.
  const double share = share_of_stable_range(p, p.dt, fastest_);
  const double advice = round_step_below(std::max(safe, 0.8 * p.dt / (share * std::sqrt(share))));
  return Check::at_most(
      "stable", 1, 0,
      fmt::format(
          "the time step of {:.6g} s is too long for the winds, which cross {:.3g} cells "
          "in it; use --dt {:.6g}, in a new run or a --branch{}",
          p.dt, courant(), advice,
          advice > safe ? fmt::format(". The strongest storm would need {:.6g} s", safe) : ""));
}

Check Watch::positivity() const {
  if (!solver_.is_moist()) return Check::skipped("positive", "the air is dry");
  return Check::at_most("positive", least_water_, 0, "some cell has had less than no water");
}

}  // namespace squall::storm
