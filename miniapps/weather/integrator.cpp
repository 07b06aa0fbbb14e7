#include <weather/integrator.hpp>

#include <squall/timer/timer.hpp>

namespace squall::weather {

Integrator::Integrator(Solver& solver, std::int64_t first_step)
    : solver_(solver), first_step_(first_step), sweep_(2 * first_step), healthy_sweep_(sweep_) {}

void Integrator::run_batch(std::int64_t goal, double dt) {
  constexpr double batch_seconds = 0.4;
  constexpr std::int64_t longest_batch = 512;  // steps
  const Communicator& comm = solver_.comm();
  // A batch ends in mid-step, where it does not part two sweeps that share a pass.
  const std::int64_t sweeps = std::min(2 * goal, (sweep_ + 2 * batch_steps_) | 1) - sweep_;
  comm.barrier();
  const double seconds = comm.max(timed("steps", [&] {
    solver_.advance(sweep_, sweeps, dt);
    blown_up_ = !solver_.looks_healthy();
  }));
  sweep_ += sweeps;
  if (!blown_up_) healthy_sweep_ = sweep_;
  seconds_ += seconds;
  batch_timings_.push_back(seconds / static_cast<double>(sweeps));
  const double steps_that_fit = batch_seconds * static_cast<double>(sweeps) / 2 / seconds;
  batch_steps_ = static_cast<std::int64_t>(std::clamp(
      steps_that_fit, 1.0, static_cast<double>(std::min(longest_batch, 8 * batch_steps_))));
}

bool Integrator::verify_health() {
  blown_up_ = blown_up_ || solver_.broken_cells() > 0;
  return !blown_up_;
}

/// Runs repeat exactly, so a short one is replayed to find the very step.
std::string Integrator::locate_blow_up(bool can_replay) {
  std::int64_t good = healthy_sweep_ / 2;
  if (!can_replay || first_step_ > 0 || seconds_ > 5)
    return text("the run blew up between step ", good, " and step ", step());
  const double dt = solver_.problem().dt();
  good = std::max<std::int64_t>(good - 1, 0);
  solver_.set_initial_state();
  solver_.advance(0, 2 * good, dt);
  for (; good < step() && solver_.broken_cells() == 0; ++good) solver_.advance(2 * good, 2, dt);
  return text("the run blew up at step ", good);
}

}  // namespace squall::weather
