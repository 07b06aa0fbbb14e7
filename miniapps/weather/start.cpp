#include <weather/start.hpp>

#include <weather/io/checkpoint.hpp>
#include <weather/io/initial_file.hpp>
#include <weather/schedule.hpp>
#include <weather/variants.hpp>

namespace squall::weather {
namespace {

const std::string& checkpoint_to_read(const Config& config) {
  return config.restart.empty() ? config.branch : config.restart;
}

/// Loads the state that a branch or a start from fields begins with, and returns its digest.
std::string load_origin(const Config& config, Solver& solver) {
  if (config.branch.empty()) {
    InitialFile(solver.comm(), config.initial, config.initial_record).load(solver);
  } else {
    const Problem other = read_checkpoint_header(config.branch, solver.comm()).problem;
    const std::string fixed =
        config.problem.difference_from(other.with_physics_of(config.problem).identity());
    require(fixed.empty(), "the checkpoint ", config.branch,
            " is of another grid or problem: ", fixed);
    read_checkpoint_state(config.branch, solver);
  }
  return digest_text(solver.digest());
}

}  // namespace

Config as_begun(Config config, const Communicator& comm) {
  const std::string path = checkpoint_to_read(config);
  if (path.empty()) return config;
  const CheckpointHeader header = read_checkpoint_header(path, comm);
  Problem& problem = config.problem;
  problem.bubbles_wrap = header.problem.bubbles_wrap;

  const std::string fixed =
      problem.difference_from(header.problem.with_physics_of(problem).identity());
  require(fixed.empty(), "the checkpoint ", path, " is of another grid or problem: ", fixed);
  if (config.restart.empty()) {
    problem.time_offset = header.problem.time_offset +
                          static_cast<double>(header.step) * (header.problem.dt() - problem.dt());
  } else {
    const std::string physics = problem.difference_from(header.problem.identity());
    require(physics.empty(), "the checkpoint ", path, " is of another grid or problem: ", physics,
            "; to go on with other physics, use --branch in place of --restart");
  }
  require(header.step <= Schedule(config).whole_steps(), "the checkpoint ", path, " is at step ",
          header.step,
          ", past the end of this run; --time and --steps count from the start of the simulation");
  return config;
}

Start load_start(Config& config, Solver& solver) {
  // A job script repeats its first command with --restart, so a restart may name its origin too.
  if (const std::string source = config.branch + config.initial; !source.empty()) {
    const std::string origin = load_origin(config, solver);
    require(config.restart.empty() || origin == config.problem.origin, source,
            " is not what the simulation in ", config.restart, " began with");
    config.problem.origin = origin;
    config.problem.wave = 0;
  }
  Start start;
  std::optional<Totals> initial;
  if (const std::string& path = checkpoint_to_read(config); !path.empty()) {
    const CheckpointHeader header = read_checkpoint_header(path, solver.comm());
    start.step = header.step;
    start.lineage.bits = header.bits;
    if (!config.restart.empty()) {
      // The oldest files hold no totals, but their initial state is the one that the solver now
      // has.
      initial = header.initial ? *header.initial : solver.totals();
      read_checkpoint_state(path, solver);
    }
  }
  start.lineage.initial = initial ? *initial : solver.totals();
  if (!find_variant(config.kernels).portable_bits) start.lineage.bits = Bits::of_platform;
  return start;
}

}  // namespace squall::weather
