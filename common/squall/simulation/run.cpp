#include <squall/simulation/run.hpp>

#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/simulation/detail/defaults.hpp>
#include <squall/simulation/detail/recorder.hpp>
#include <squall/simulation/detail/start.hpp>
#include <squall/simulation/detail/summary.hpp>
#include <squall/simulation/schedule.hpp>

#include <fmt/format.h>

namespace squall {

class Run::Loop {
  using Step = detail::Clock::Step;

public:
  Loop(Simulation simulation, RunPlan plan, Context context)
      : simulation_(std::move(simulation)),
        plan_(std::move(plan)),
        context_(std::move(context)),
        setup_(set_up()),
        clock_(*setup_.clock),
        integrator_(setup_),
        recorder_(setup_, integrator_, context_.notes) {
    context_.begin();
    context_.console.line(detail::headline(setup_));
    naming_kept_outputs([&] { recorder_.record_start(); });
    integrator_.verify_health();
  }

  const detail::Clock& clock() const { return clock_; }

  bool step(std::int64_t count) {
    require(!is_finished_, "a run cannot take a step after finish()");
    const std::int64_t limit =
        clock_.step() + std::clamp<std::int64_t>(count, 0, Schedule::most_steps);
    clock_.forget_next();
    naming_kept_outputs([&] {
      while (clock_.step() < limit && can_go_on()) take_batch(limit);
    });
    return can_go_on();
  }

  Result finish() {
    require(!std::exchange(is_finished_, true), "a run has been finished twice");
    progress_.clear();
    const Step next = clock_.next();
    const bool stopped =
        integrator_.health().is_good() && (next == Step::whole || next == Step::shortened);
    naming_kept_outputs([&] {
      if (!is_past_checkpoint_) recorder_.checkpoint();
      if (!stopped || plan_.checkpoint.empty()) recorder_.record();
      recorder_.close();
    });
    if (stopped) {
      context_.console.line(fmt::format("stopped on request after step {}, at {:.6g} s",
                                        clock_.step(), clock_.time()));
    }
    Result result = detail::summarize(setup_, context_, integrator_, stopped);
    settle_kept_files(result);
    return result;
  }

private:
  detail::Setup set_up() {
    detail::fill_in_defaults(simulation_, plan_, context_.instance);
    detail::Setup setup = detail::begin_run(simulation_, plan_);
    setup.instance = context_.instance;
    return setup;
  }

  /// A request to stop does not hold back the last step.
  bool can_go_on() {
    if (!integrator_.health().is_good()) return false;
    const Step next = clock_.next();
    return next == Step::shortened || (next == Step::whole && !is_stopping_);
  }

  /// Takes one batch, and as many more as it needs to end between two steps.
  void take_batch(std::int64_t limit) {
    if (clock_.next() == Step::shortened) {
      // The checkpoint comes first, so that a longer run can pick up from it and take the very
      // steps that it would have taken anyway.
      recorder_.checkpoint();
      is_past_checkpoint_ = true;
    }
    for (std::int64_t goal = std::min(limit, clock_.goal()); integrator_.health().is_good();) {
      integrator_.run_batch(goal);
      const bool out_of_time = plan_.wall_time > 0 && plan_.wall.seconds() >= plan_.wall_time;
      is_stopping_ = is_stopping_ || context_.comm.any(context_.stop_requested() || out_of_time);
      if (is_stopping_) goal = clock_.step();
      progress_.update(clock_.progress(),
                       fmt::format("step {}, {:.6g} s", clock_.step(), clock_.time()));
      if (clock_.is_between_steps()) break;
    }
    if (!is_past_checkpoint_) recorder_.record_due();
  }

  void naming_kept_outputs(const std::function<void()>& work) const try {
    work();
  } catch (const SharedError& error) {
    std::string message = error.what();
    for (const auto& [path, kept] : recorder_.kept_outputs())
      message += "; " + kept_text(path, kept);
    throw SharedError(message);
  }

  /// The output of an earlier run goes only once this one has finished and passed.
  void settle_kept_files(Result& result) const {
    if (!recorder_.kept_checkpoint().empty())
      context_.console.line(kept_text(plan_.checkpoint, recorder_.kept_checkpoint()));
    for (const auto& file : recorder_.kept_outputs()) {
      if (result.verdict() != Verdict::pass) {
        note_kept_file(result, file.path, file.kept);
      } else if (result.metric("finished") == 0) {
        context_.console.line(kept_text(file.path, file.kept));
      } else {
        context_.comm.on_root(
            [&] { drop_earlier(file.path, file.kept, kind_of_netcdf(file.path)); });
      }
    }
  }

  Simulation simulation_;
  RunPlan plan_;
  Context context_;
  detail::Setup setup_;
  detail::Clock& clock_;
  detail::Integrator integrator_;
  detail::Recorder recorder_;
  Progress progress_{context_.console};
  bool is_stopping_ = false;
  bool is_past_checkpoint_ = false;
  bool is_finished_ = false;
};

Run::Run(Simulation simulation, const RunPlan& plan, const Context& context)
    : loop_(std::make_unique<Loop>(std::move(simulation), plan, context)) {}

Run::~Run() = default;

bool Run::step(std::int64_t count) { return loop_->step(count); }

void Run::step_to_end() { loop_->step(Schedule::most_steps); }

std::int64_t Run::steps() const { return loop_->clock().step(); }

double Run::time() const { return loop_->clock().time(); }

Result Run::finish() { return loop_->finish(); }

Result simulate(Simulation simulation, const RunPlan& plan, const Context& context) {
  Run run(std::move(simulation), plan, context);
  run.step_to_end();
  return run.finish();
}

}  // namespace squall
