#include <weather/integrator.hpp>

#include <squall/timer/timer.hpp>

namespace squall::weather {

Integrator::Integrator(Solver& solver, std::int64_t first_step)
    : solver_(solver),
      first_step_(first_step),
      sweep_(2 * first_step),
      healthy_sweep_(sweep_),
      health_(solver) {}

void Integrator::run_batch(std::int64_t goal, double dt) {
  constexpr double batch_seconds = 0.4;
  constexpr std::int64_t sweeps_between_looks = 512;
  const Communicator& comm = solver_.comm();
  // A batch ends in mid-step, where it does not part two sweeps that share a pass.
  const std::int64_t next_look = (sweep_ + 1) | (sweeps_between_looks - 1);
  const std::int64_t sweeps =
      std::min({2 * goal, (sweep_ + 2 * batch_steps_) | 1, next_look}) - sweep_;
  comm.barrier();
  const double seconds = comm.max(timed("steps", [&] {
    solver_.advance(sweep_, sweeps, dt);
    sweep_ += sweeps;
    if (sweep_ == next_look || !solver_.looks_healthy()) verify_health();
  }));
  if (health_.is_good()) healthy_sweep_ = sweep_;
  seconds_ += seconds;
  batch_timings_.push_back(seconds / static_cast<double>(sweeps));
  const double steps_that_fit = batch_seconds * static_cast<double>(sweeps) / 2 / seconds;
  batch_steps_ = static_cast<std::int64_t>(std::clamp(
      steps_that_fit, 1.0, static_cast<double>(std::min(sweeps_between_looks, 8 * batch_steps_))));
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
  for (; good < step() && solver_.survey({}).broken_cells == 0; ++good)
    solver_.advance(2 * good, 2, dt);
  return text("the run blew up at step ", good);
}

}  // namespace squall::weather
