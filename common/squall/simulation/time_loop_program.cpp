#include <squall/simulation/time_loop_program.hpp>

#include <squall/simulation/continuation.hpp>
#include <squall/simulation/identity.hpp>

namespace squall {
namespace {

/// The settings of a checkpoint's problem that are flags of this program, and that the user leaves
/// out.
Settings::Layer inherited(const Program& program, const Settings& settings,
                          const CheckpointHeader& header, const RunPlan& plan) {
  const std::string& path = plan.continued();
  std::vector<std::string> lists;
  for (const Option& option : program.options) {
    if (option.repeatable) lists.push_back(option.name);
  }
  Settings::Layer layer = settings_of_identity(header.identity, path, lists);
  for (const Option& option : program.options) {
    if (header.run.has(option.name))
      layer.insert({option.name, {header.run.list(option.name), text(path, ": ", option.name)}});
  }
  std::erase_if(layer, [&](const auto& entry) {
    return settings.has(entry.first) ||
           std::ranges::count(program.options, entry.first, &Option::name) == 0;
  });
  std::vector<std::string> taken;
  for (const auto& [name, setting] : layer)
    taken.push_back(name + '=' + comma_list(setting.values));
  if (!taken.empty()) settings.notes().assumed("from ", path, ": ", comma_list(taken));
  return layer;
}

struct Preparation {
  Program program;
  PrepareFromSources prepare;
  Settings settings;
  RunPlan plan;

  Job job() const { return job_for(settings, plan, {settings}); }

  /// Collective. The same for a run that reads files.
  Job job(const Communicator& comm) const {
    const std::string& path = plan.continued();
    if (path.empty()) return job_for(settings, plan, {settings, comm});
    const CheckpointHeader header = read_checkpoint_header(path, program.app, comm);
    RunPlan kept = plan;
    inherit_plan(header, settings, /*keeps_reached_end=*/!plan.restart.empty(), kept);
    return job_for(settings.with_fallbacks(inherited(program, settings, header, plan)), kept,
                   {settings, comm, header});
  }

private:
  Job job_for(const Settings& all, RunPlan whole, const Sources& sources) const {
    read_end(all, whole);
    read_files(all, whole);
    const Job own = prepare(all, whole, sources);
    Job job([own](const Context& context) { return own(context); }, on_signal_for(all));
    job.description = own.description;
    job.description.scaling =
        scaling_in_time(own.description.scaling.value_or(program.scaling), all);
    return job;
  }
};

}  // namespace

Scaling scaling_in_time(Scaling scaling, const Settings& settings) {
  for (const char* const key : {"restart", "branch"}) {
    if (settings.has(key)) return {.obstacle = text("--", key, " takes the grid from a file")};
  }
  scaling.durations = {"output-every", "checkpoint-every"};
  if (settings.one_of({"time", "steps"}) != "steps") scaling.durations.emplace_back("time");
  return scaling;
}

Program with_time_loop_flags(Program program, double usual_time) {
  program.options = joined(
      {program.options,
       {{"time", "S", text("simulated seconds from the start (", usual_time, ")")},
        {"steps", "N", "or steps from the start"},
        {"restart", "FILE", "continue a checkpoint's problem, and append to the output"},
        {"branch", "FILE", "go on from a checkpoint with other physics, in a new output"},
        {"wall-time", "S", "stop cleanly after this many real seconds"}},
       with_effect(
           Effect::none,
           {{"output-every", "S", "simulated seconds between records (first and last only)"},
            {"start-date", "YYYY-MM-DD[Thh:mm:ss]", "count the output's times from this date"},
            {"checkpoint", "FILE", "write one at the end, and on SIGTERM or SIGUSR1"},
            {"checkpoint-every", "S", "simulated seconds between checkpoints"}})});
  if (program.kernels.empty()) program.kernels = {{RunOptions().kernels, "the only variant"}};
  program.reads.insert(program.reads.end(), {"restart", "branch"});
  program.writes.emplace_back("checkpoint");
  program.in_netcdf.emplace_back("checkpoint");
  program.in_place.push_back({.output = "checkpoint", .input = "restart"});
  program.begins_itself = true;
  program.figure_of_merit = "cell_steps_per_second";
  program.scaling.durations = {"time"};
  return program;
}

Program with_time_loop(Program program, double usual_time, const PrepareSimulation& prepare) {
  return with_time_loop(std::move(program), usual_time,
                        [prepare](const Settings& settings, const RunPlan& plan, const Sources&) {
                          return prepare(settings, plan);
                        });
}

Program with_time_loop(Program program, double usual_time, const PrepareFromSources& prepare) {
  Program whole = with_time_loop_flags(program, usual_time);
  whole.prepare = [=, program = std::move(program)](const Settings& settings,
                                                    const RunOptions& options) {
    RunPlan plan{options, usual_time};
    plan.restart = settings.input_path("restart");
    plan.branch = settings.input_path("branch");
    const Preparation preparation{program, prepare, settings, plan};
    const auto is_given = [&](const std::string& key) { return settings.has(key); };
    if (plan.continued().empty() && std::ranges::none_of(program.reads, is_given))
      return preparation.job();
    check_plan(settings, options);
    // The ranks read files together, so this has to wait for the job's communicator.
    Job job(
        [preparation](const Context& context) { return preparation.job(context.comm)(context); },
        on_signal_for(settings));
    job.description.scaling = scaling_in_time({.obstacle = "an input file is not here"}, settings);
    job.describe_from_files = [preparation](const Communicator& comm) {
      return preparation.job(comm).description;
    };
    return job;
  };
  return whole;
}

}  // namespace squall
