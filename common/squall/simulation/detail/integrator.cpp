#include <squall/simulation/detail/integrator.hpp>

#include <squall/app/probe/limits.hpp>

#include <cmath>

namespace squall::detail {

Integrator::Integrator(const Setup& run)
    : run_(run),
      hooks_(run.simulation.hooks),
      clock_(*run.clock),
      parts_a_step_(hooks_.parts_a_step),
      healthy_part_(clock_.part()) {}

void Integrator::run_batch(std::int64_t goal) {
  constexpr double batch_seconds = 0.4;
  constexpr std::int64_t steps_between_looks = 256;
  // A batch ends before the last part of a step, which a kernel may fuse with the next step's
  // first.
  const auto end_of_batch = [&](std::int64_t step) { return parts_a_step_ * (step + 1) - 1; };
  const std::int64_t first = clock_.part();
  const std::int64_t whole_steps = (first + 1) / parts_a_step_;
  const std::int64_t next_look = end_of_batch(whole_steps | (steps_between_looks - 1));
  const std::int64_t last = std::min(
      {parts_a_step_ * goal, end_of_batch(first / parts_a_step_ + batch_steps_), next_look});
  const auto parts = [&] { return static_cast<double>(clock_.part() - first); };
  run_.comm().barrier();
  const double seconds = run_.comm().max(timed("steps", [&] {
    const auto advance = [&] { clock_.advance(last - first); };
    if (!batch_timings_.empty()) {
      advance();
    } else if (const auto launches = count_launches(advance)) {
      launches_a_part_ = *launches / parts();
    }
    if (clock_.part() == next_look || !hooks_.looks_healthy()) verify_health();
  }));
  if (health_.is_good()) healthy_part_ = clock_.part();
  seconds_ += seconds;
  batch_timings_.push_back(seconds / parts());
  const double steps_that_fit =
      batch_seconds / batch_timings_.back() / static_cast<double>(parts_a_step_);
  batch_steps_ = static_cast<std::int64_t>(std::clamp(
      steps_that_fit, 1.0, static_cast<double>(std::min(steps_between_looks, 8 * batch_steps_))));
}

std::optional<double> Integrator::launches() const {
  if (!launches_a_part_) return std::nullopt;
  return std::round(*launches_a_part_ *
                    static_cast<double>(clock_.part() - parts_a_step_ * run_.start.step));
}

bool Integrator::verify_health() {
  if (health_.is_good()) health_ = hooks_.inspect(clock_.step());
  if (!clock_.failure().empty()) health_.is_stable = false;
  return health_.is_good();
}

/// Runs repeat exactly, so a short one is replayed to find the very step.
std::string Integrator::locate_blow_up() {
  std::int64_t good = healthy_part_ / parts_a_step_;
  const std::int64_t bad = clock_.step();
  const bool can_replay =
      hooks_.reset && !run_.simulation.choose_dt && run_.plan.continued().empty();
  if (!can_replay || !run_.start.origin.empty() || seconds_ > 5)
    return text("the run blew up between step ", good, " and step ", bad);
  good = std::max<std::int64_t>(good - 1, 0);
  hooks_.reset();
  hooks_.advance(0, parts_a_step_ * good, run_.simulation.dt);
  for (; good < bad && hooks_.inspect(good).broken_cells == 0; ++good)
    hooks_.advance(parts_a_step_ * good, parts_a_step_, run_.simulation.dt);
  return text("the run blew up at step ", good);
}

}  // namespace squall::detail
