#include <weather/checkpoint.hpp>
#include <weather/checks.hpp>
#include <weather/output.hpp>
#include <weather/schedule.hpp>

#include <squall/app/console.hpp>
#include <squall/app/stop_signal.hpp>

#include <fmt/format.h>

namespace squall::weather {
namespace {

/// Six faces and updates of 80 operations each, where a multiply-add counts as two.
constexpr double flops_a_cell_step = 480;

/// Sweeps are queued in batches of about this many seconds. Between batches the ranks agree on the
/// state's health and on whether to stop. Results do not depend on where the batches end.
constexpr double batch_seconds = 0.4;
constexpr std::int64_t longest_batch = 512;  // steps

/// The time loop, with its output, checkpoints and reasons to stop.
class Simulation {
public:
  Simulation(const Config& config, Solver& solver, const Stopwatch& wall)
      : config_(config),
        solver_(solver),
        wall_(wall),
        schedule_(config),
        console_(solver.comm(), config.quiet),
        progress_(console_) {
    if (!config.restart.empty()) first_step_ = read_checkpoint(config.restart, solver);
    require(
        first_step_ <= schedule_.whole_steps(), "the checkpoint ", config.restart, " is at step ",
        first_step_,
        ", past the end of this run; --time and --steps count from the start of the simulation");
    healthy_sweep_ = sweep_ = 2 * first_step_;
    if (!config.output.empty())
      output_.emplace(config.output, solver, config.kernels, !config.restart.empty());
  }

  void run() {
    const Problem& p = config_.problem;
    console_.line(
        fmt::format("{}: {} x {} cells in {} x {} blocks, {} kernels, steps {} to {} of {:.6g} s",
                    p.name, p.nx, p.nz, solver_.block().x.parts, solver_.block().z.parts,
                    config_.kernels, first_step_, schedule_.steps(), p.dt()));
    if (output_ && (output_->is_empty() || is_output_step(first_step_))) output_->write(time());
    while (step() < schedule_.whole_steps() && !stopping_ && !blown_up_) run_to_next_event();
    stopping_ = stopping_ && step() < schedule_.whole_steps();

    // The checkpoint comes before a shortened last step, so that a longer run can pick up from it
    // and take the very steps that it would have taken anyway.
    if (!config_.checkpoint.empty() && is_sound())
      write_checkpoint(config_.checkpoint, solver_, step());
    if (!stopping_ && !blown_up_ && step() < schedule_.steps())
      run_batch(2 * schedule_.steps(), schedule_.short_dt());
    if (is_sound() && output_ && !stopping_) output_->write(time());
    if (output_) output_->close();
    progress_.clear();
    if (stopping_)
      console_.line(fmt::format("stopped on request after step {}, at {:.6g} s", step(), time()));
  }

  Result result(const Totals& initial) {
    const Problem& p = config_.problem;
    const double cell_steps = static_cast<double>(p.nx) * static_cast<double>(p.nz) *
                              static_cast<double>(step() - first_step_);
    const auto rate = [&](double amount) { return seconds_ > 0 ? amount / seconds_ : 0; };
    const bool finished = !stopping_ && !blown_up_;
    Result result;
    result.problem = p.fields();
    result.problem.insert(result.problem.end(), {{"time", schedule_.time_after(schedule_.steps())},
                                                 {"kernels", config_.kernels}});
    result.metrics = {{"seconds", seconds_},
                      {"steps", step()},
                      {"first_step", first_step_},
                      {"time", time()},
                      {"finished", finished},
                      {"cell_steps_per_second", rate(cell_steps)},
                      {"bytes_per_second", rate(solver_.bytes_moved())},
                      {"flops_per_second", rate(flops_a_cell_step * cell_steps)}};
    result.working_bytes = solver_.working_bytes();
    result.checks.push_back(Check::at_most(
        "finite", blown_up_ ? std::max<double>(1, static_cast<double>(solver_.broken_cells())) : 0,
        0));
    judge_state(config_, solver_, initial, finished, result);
    if (blown_up_) result.checks.front().note = locate_blow_up();
    console_.print(fmt::format("d_mass: {:e}\nd_te:   {:e}\n", result.metric("d_mass"),
                               result.metric("d_te")));
    return result;
  }

private:
  std::int64_t step() const { return (sweep_ + 1) / 2; }
  double time() const { return schedule_.time_after(step()); }
  bool is_output_step(std::int64_t step) const {
    return schedule_.next_multiple(step - 1, config_.output_every) == step;
  }

  /// The thorough test, for a state that is about to be stored or judged.
  bool is_sound() {
    blown_up_ = blown_up_ || solver_.broken_cells() > 0;
    return !blown_up_;
  }

  void run_to_next_event() {
    const std::int64_t record = schedule_.next_multiple(step(), output_ ? config_.output_every : 0);
    const std::int64_t checkpoint = schedule_.next_multiple(step(), config_.checkpoint_every);
    std::int64_t goal = 2 * std::min({record, checkpoint, schedule_.whole_steps()});
    while (sweep_ < goal && !blown_up_) {
      // A batch ends in mid-step, where it does not part two sweeps that share a pass.
      run_batch(std::min(goal, (sweep_ + 2 * batch_) | 1), schedule_.dt());
      if (stopping_) goal = 2 * step();
    }
    if (output_ && step() == record && is_sound()) output_->write(time());
    if (step() == checkpoint && step() < schedule_.whole_steps() && !stopping_ && is_sound()) {
      write_checkpoint(config_.checkpoint, solver_, step());
    }
  }

  void run_batch(std::int64_t end, double dt) {
    const Communicator& comm = solver_.comm();
    const auto steps = static_cast<double>(end - sweep_) / 2;
    comm.barrier();
    {
      const ScopedTimer timer("steps");
      solver_.advance(sweep_, end - sweep_, dt);
      blown_up_ = !solver_.looks_healthy();
    }
    sweep_ = end;
    if (!blown_up_) healthy_sweep_ = end;
    const double seconds = comm.max(timer_get_last_duration("steps"));
    seconds_ += seconds;
    batch_ = static_cast<std::int64_t>(
        std::clamp(batch_seconds * steps / seconds, 1.0,
                   static_cast<double>(std::min(longest_batch, 8 * batch_))));
    stopping_ =
        stopping_ || comm.any(StopSignal::received() ||
                              (config_.wall_time > 0 && wall_.seconds() >= config_.wall_time));
    progress_.update(static_cast<double>(step() - first_step_) /
                         static_cast<double>(schedule_.steps() - first_step_),
                     fmt::format("step {}, {:.6g} s", step(), time()));
  }

  /// Runs repeat exactly, so a short one is replayed to find the very step.
  std::string locate_blow_up() {
    std::int64_t good = healthy_sweep_ / 2;
    if (first_step_ > 0 || seconds_ > 5)
      return text("the run blew up between step ", good, " and step ", step());
    good = std::max<std::int64_t>(good - 1, 0);
    solver_.set_initial_state();
    solver_.advance(0, 2 * good, schedule_.dt());
    for (; good < step() && solver_.broken_cells() == 0; ++good)
      solver_.advance(2 * good, 2, schedule_.dt());
    return text("the run blew up at step ", good);
  }

  const Config& config_;
  Solver& solver_;
  const Stopwatch& wall_;
  Schedule schedule_;
  Console console_;
  Progress progress_;
  std::optional<Output> output_;
  std::int64_t first_step_ = 0;
  std::int64_t sweep_ = 0;
  std::int64_t healthy_sweep_ = 0;
  std::int64_t batch_ = 4;
  double seconds_ = 0;
  bool stopping_ = false;
  bool blown_up_ = false;
};

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  const Stopwatch wall;
  std::optional<StopSignal> signal;
  if (!config.checkpoint.empty()) signal.emplace();
  const ScopedTimer timer("weather");

  timer_start("set-up");
  Solver solver(config.problem, config.kernels, comm, config.halo_path);
  const Totals initial = solver.totals();
  timer_stop("set-up");

  Simulation simulation(config, solver, wall);
  simulation.run();
  const ScopedTimer checks("checks");
  return simulation.result(initial);
}

}  // namespace squall::weather
