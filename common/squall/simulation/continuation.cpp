#include <squall/simulation/continuation.hpp>

#include <squall/runtime/table.hpp>
#include <squall/simulation/identity.hpp>
#include <squall/simulation/schedule.hpp>

namespace squall {
namespace {

double time_offset_of(const CheckpointHeader& header) {
  return parse_real(detail::stored_setting(header, "time-offset")).value_or(0);
}

bool has_varying_steps(const CheckpointHeader& header) { return header.run.has("clock"); }

/// What the run that wrote a checkpoint had planned.
struct EarlierEnd {
  std::optional<double> time;  ///< unless it follows from the number of varying steps
  bool is_reached;             ///< but for a shortened step
};

std::optional<EarlierEnd> end_of(const CheckpointHeader& header) {
  if (!header.run.has("time") && !header.run.has("steps")) return std::nullopt;
  RunPlan plan;
  read_end(header.run, plan);
  if (has_varying_steps(header)) {
    if (plan.steps) return EarlierEnd{std::nullopt, header.step >= *plan.steps};
    const double recorded = header.run.real("earliest-record", detail::time_of(header), 0, 1e300);
    return EarlierEnd{plan.time, detail::reaches(recorded, plan.time)};
  }
  if (header.dt == 0) return std::nullopt;
  const Schedule schedule(plan, header.dt, time_offset_of(header));
  return EarlierEnd{schedule.end(), header.step >= schedule.whole_steps()};
}

}  // namespace

void inherit_plan(const CheckpointHeader& header, const Settings& settings, bool keeps_reached_end,
                  RunPlan& plan) {
  if (const auto end = end_of(header); end && (keeps_reached_end || !end->is_reached)) {
    read_end(header.run, plan);
    if (plan.restart.empty() && end->time) {  // A branch may have another step.
      plan.steps.reset();
      plan.time = *end->time;
    }
  }
  read_records(header.run, plan);
  if (!settings.has("checkpoint")) plan.checkpoint_every = 0;

  std::vector<std::string> taken;
  const auto take = [&](const char* key, bool is_used, const std::string& usual) {
    if (is_used && !settings.has(key) && header.run.string(key, usual) != usual)
      taken.push_back(text(key, '=', header.run.string(key)));
  };
  for (const char* const key :
       {"output-every", "series-every", "start-date", "variables", "output-precision"})
    take(key, plan.has_records(), "0");
  take("checkpoint-every", settings.has("checkpoint"), "0");
  take("kernels", true, plan.kernels);
  if (!settings.has("kernels")) plan.kernels = header.run.string("kernels", plan.kernels);
  if (!taken.empty()) settings.notes().assumed("from ", plan.continued(), ": ", comma_list(taken));
}

double require_continuable(const CheckpointHeader& header, const RunPlan& plan,
                           const Fields& problem, double dt,
                           const std::vector<std::string>& physics) {
  const std::string& path = plan.continued();
  detail::require_same_grid(header, path, problem, physics);
  double offset = time_offset_of(header);
  if (plan.restart.empty()) {
    if (has_varying_steps(header)) offset = detail::time_of(header);
    offset = dt == 0 ? 0 : offset + static_cast<double>(header.step) * (header.dt - dt);
  } else {
    const std::string other =
        difference_between(header.identity, identity_of(problem), {"origin", "time_offset"});
    require(other.empty(), "the checkpoint ", path, " is of another grid or problem: ", other,
            "; to go on with other physics, use --branch in place of --restart");
    require(header.dt == dt || (header.dt == 0 && !has_varying_steps(header)), "the checkpoint ",
            path,
            " has another time step; to go on with this one, use --branch in place of --restart");
  }
  const bool is_within = dt > 0       ? header.step <= Schedule(plan, dt, offset).whole_steps()
                         : plan.steps ? header.step <= *plan.steps
                                      : detail::reaches(plan.time, detail::time_of(header));
  require(is_within, "the checkpoint ", path, " is at step ", header.step,
          ", past the end of this run; --time and --steps count from the start of the simulation");
  return offset;
}

double detail::time_of(const CheckpointHeader& header) {
  const double of_steps = time_offset_of(header) + static_cast<double>(header.step) * header.dt;
  return header.run.real("clock", of_steps, 0, 1e300);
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
  const std::optional<EarlierEnd> end = end_of(header);
  return std::max(end && end->is_reached ? end->time.value_or(0) : 0,
                  header.run.real("earliest-record", 0, 0, 1e300));
}

}  // namespace squall
