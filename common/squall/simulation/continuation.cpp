#include <squall/simulation/continuation.hpp>

#include <squall/runtime/table.hpp>
#include <squall/simulation/identity.hpp>
#include <squall/simulation/schedule.hpp>

namespace squall {
namespace {

double time_offset_of(const CheckpointHeader& header) {
  return parse_real(detail::stored_setting(header, "time-offset")).value_or(0);
}

/// That of the run which wrote the checkpoint, if the file says.
std::optional<Schedule> schedule_of(const CheckpointHeader& header) {
  if (header.dt == 0 || (!header.run.has("time") && !header.run.has("steps"))) return std::nullopt;
  RunPlan plan;
  read_end(header.run, plan);
  return Schedule(plan, header.dt, time_offset_of(header));
}

}  // namespace

void inherit_plan(const CheckpointHeader& header, const Settings& settings, bool keeps_reached_end,
                  RunPlan& plan) {
  const std::optional<Schedule> earlier = schedule_of(header);
  plan.inherits_end = earlier && (keeps_reached_end || header.step < earlier->whole_steps());
  if (earlier && plan.inherits_end) {
    read_end(header.run, plan);
    if (plan.restart.empty()) {  // A branch may have another step.
      plan.steps.reset();
      plan.time = earlier->end();
    }
  }
  std::vector<std::string> taken;
  const auto inherits = [&](const char* key, bool is_used, const std::string& usual) {
    if (settings.has(key) || !header.run.has(key)) return false;
    const std::string value = header.run.string(key);
    if (is_used && value != usual) taken.push_back(text(key, '=', value));
    return true;
  };
  if (inherits("output-every", settings.has("output"), "0"))
    plan.output_every = header.run.real("output-every", 0, 0, 1e300);
  if (settings.has("checkpoint") && inherits("checkpoint-every", true, "0"))
    plan.checkpoint_every = header.run.real("checkpoint-every", 0, 0, 1e300);
  if (inherits("start-date", settings.has("output"), ""))
    plan.start_date = header.run.string("start-date");
  if (inherits("kernels", true, plan.kernels)) plan.kernels = header.run.string("kernels");
  if (!taken.empty()) settings.notes().assumed("from ", plan.continued(), ": ", comma_list(taken));
}

double require_continuable(const CheckpointHeader& header, const RunPlan& plan,
                           const Fields& problem, double dt,
                           const std::vector<std::string>& physics) {
  const std::string& path = plan.continued();
  detail::require_same_grid(header, path, problem, physics);
  double offset = time_offset_of(header);
  if (plan.restart.empty()) {
    offset += static_cast<double>(header.step) * (header.dt - dt);
  } else {
    const std::string other =
        difference_between(header.identity, identity_of(problem), {"origin", "time_offset"});
    require(other.empty(), "the checkpoint ", path, " is of another grid or problem: ", other,
            "; to go on with other physics, use --branch in place of --restart");
    require(header.dt == 0 || header.dt == dt, "the checkpoint ", path,
            " has another time step; to go on with this one, use --branch in place of --restart");
  }
  require(header.step <= Schedule(plan, dt, offset).whole_steps(), "the checkpoint ", path,
          " is at step ", header.step,
          ", past the end of this run; --time and --steps count from the start of the simulation");
  return offset;
}

void detail::require_same_grid(const CheckpointHeader& header, const std::string& path,
                               const Fields& problem, std::vector<std::string> physics) {
  physics.insert(physics.end(), {"origin", "time_offset"});
  const std::string other = difference_between(header.identity, identity_of(problem), physics);
  require(other.empty(), "the checkpoint ", path, " is of another grid or problem: ", other);
}

std::string detail::stored_setting(const CheckpointHeader& header, const std::string& name) {
  return Settings({}, settings_of_identity(header.identity, "the checkpoint"), "").string(name);
}

double detail::time_recorded_after(const CheckpointHeader& header) {
  const std::optional<Schedule> earlier = schedule_of(header);
  const bool has_ended = earlier && header.step == earlier->whole_steps();
  return std::max(has_ended ? earlier->end() : 0, header.run.real("earliest-record", 0, 0, 1e300));
}

}  // namespace squall
