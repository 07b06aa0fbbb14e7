#include <squall/simulation/detail/integrator.hpp>

#include <squall/app/probe/limits.hpp>

#include <cmath>

namespace squall::detail {

Integrator::Integrator(const Run& run)
    : run_(run),
      hooks_(run.simulation.hooks),
      parts_a_step_(hooks_.parts_a_step),
      part_(parts_a_step_ * run.start.step),
      healthy_part_(part_) {}

void Integrator::run_batch(std::int64_t goal, double dt) {
  constexpr double batch_seconds = 0.4;
  constexpr std::int64_t steps_between_looks = 256;
  // A batch ends before the last part of a step, which a kernel may fuse with the next step's
  // first.
  const auto end_of_batch = [&](std::int64_t step) { return parts_a_step_ * (step + 1) - 1; };
  const std::int64_t whole_steps = (part_ + 1) / parts_a_step_;
  const std::int64_t next_look = end_of_batch(whole_steps | (steps_between_looks - 1));
  const std::int64_t parts =
      std::min(
          {parts_a_step_ * goal, end_of_batch(part_ / parts_a_step_ + batch_steps_), next_look}) -
      part_;
  run_.comm().barrier();
  const double seconds = run_.comm().max(timed("steps", [&] {
    const auto advance = [&] { hooks_.advance(part_, parts, dt); };
    if (!batch_timings_.empty()) {
      advance();
    } else if (const auto launches = count_launches(advance)) {
      launches_a_part_ = *launches / static_cast<double>(parts);
    }
    part_ += parts;
    if (part_ == next_look || !hooks_.looks_healthy()) verify_health();
  }));
  if (health_.is_good()) healthy_part_ = part_;
  seconds_ += seconds;
  batch_timings_.push_back(seconds / static_cast<double>(parts));
  const double steps_that_fit =
      batch_seconds / batch_timings_.back() / static_cast<double>(parts_a_step_);
  batch_steps_ = static_cast<std::int64_t>(std::clamp(
      steps_that_fit, 1.0, static_cast<double>(std::min(steps_between_looks, 8 * batch_steps_))));
}

std::optional<double> Integrator::launches() const {
  if (!launches_a_part_) return std::nullopt;
  return std::round(*launches_a_part_ *
                    static_cast<double>(part_ - parts_a_step_ * run_.start.step));
}

bool Integrator::verify_health() {
  if (health_.is_good()) health_ = hooks_.inspect(step());
  return health_.is_good();
}

/// Runs repeat exactly, so a short one is replayed to find the very step.
std::string Integrator::locate_blow_up() {
  std::int64_t good = healthy_part_ / parts_a_step_;
  if (!hooks_.reset || !run_.start.origin.empty() || run_.start.step > 0 || seconds_ > 5)
    return text("the run blew up between step ", good, " and step ", step());
  good = std::max<std::int64_t>(good - 1, 0);
  hooks_.reset();
  hooks_.advance(0, parts_a_step_ * good, run_.simulation.dt);
  for (; good < step() && hooks_.inspect(good).broken_cells == 0; ++good)
    hooks_.advance(parts_a_step_ * good, parts_a_step_, run_.simulation.dt);
  return text("the run blew up at step ", good);
}

}  // namespace squall::detail
