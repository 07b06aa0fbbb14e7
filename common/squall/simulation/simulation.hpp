#pragma once

// The time loop. A mini-app gives its state as named fields and a function that takes a step. It
// gets the schedule, progress, stop requests, records, time series, checkpoints, restart and
// branch.

#include <squall/grid/field_io.hpp>
#include <squall/particles/particle_set.hpp>
#include <squall/simulation/checkpoint.hpp>
#include <squall/simulation/plan.hpp>

namespace squall {

/// What a file says of a variable, by the CF conventions.
struct VariableInfo {
  std::string name;
  std::string units = "1";
  std::string long_name{};
  std::string standard_name{};
};

/// A field of the state, with its name and units in files.
struct StateField {
  const FieldView* field;  ///< It is read anew at each use, so a step may swap it with another.
  VariableInfo info;
};

/// What the output holds. By default that is the state, with a series of each field's extremes.
struct OutputChoice {
  /// A variable of each record. `source` gives its values when a record is written.
  struct Field {
    VariableInfo info;
    LayerSource source{};
    int faces = at_centres;
    bool may_be_absent = false;  ///< from an older output, to which a restart then appends the rest
    bool is_usual = true;        ///< If not, it is written only when --variables names it.
    DeviceSource on_device{};    ///< It takes the place of `source`, and saves two copies.
    bool is_exact = false;       ///< whether it is stored in doubles even where the others are not
  };
  /// A function of the position along one axis, which does not change with time.
  struct Profile {
    VariableInfo info;
    int axis;
    std::function<double(double)> at;
  };

  std::vector<Field> fields{};
  std::vector<Profile> profiles{};
  std::vector<VariableInfo> series{};
  std::function<std::vector<double>()> series_values{};  ///< collective; one for each series
  bool is_single = false;  ///< whether the fields are stored as floats

  /// Whether this field is stored in single precision.
  bool is_in_floats(const Field& field) const { return is_single && !field.is_exact; }
};

/// The particles of a simulation. They are part of its digest and of its checkpoints.
struct ParticleState {
  /// Something that each particle meets, for the file of trajectories.
  struct Sample {
    VariableInfo info;
    std::function<DeviceValues()> values;  ///< collective; one for each of this rank's particles
  };

  ParticleSet* set = nullptr;     ///< none if the simulation has no particles
  std::string name = "particle";  ///< what one is called in files
  std::vector<Sample> samples{};  ///< The file has the set's own columns too.
  bool is_new =
      false;  ///< whether a branch keeps them as they are, and takes none from its checkpoint
};

/// Sums over the whole state, such as its mass. No name may be that of a flag.
using NamedTotals = std::map<std::string, double>;

/// Where a run has taken its simulation up.
struct Start {
  std::int64_t step = 0;
  std::string origin{};    ///< the digest of the simulation's first state, if that came from a file
  double time_offset = 0;  ///< as in Schedule
  Settings carried{};      ///< what begin() returned in the run that wrote the checkpoint
  /// What totals() gave for the first state of the simulation, or of its branch.
  NamedTotals initial_totals{};
  bool lacks_tallies = false;  ///< whether the checkpoint had none, so that they start again
};

/// What a look at the state has found.
struct Health {
  std::int64_t broken_cells = 0;  ///< with a value that is not finite, or that is impossible
  bool is_stable = true;          ///< whether the state still suits the time step

  /// Whether the run may go on.
  bool is_good() const { return broken_cells == 0 && is_stable; }
};

/// What a mini-app may add to a Simulation, or do in its own way. Every function is collective.
struct SimulationHooks {
  /// Takes the place of `step`, for kernels that fuse the end of one step with the start of the
  /// next. It runs `count` parts from number `first`, where each step has `parts_a_step`.
  std::function<void(std::int64_t first, std::int64_t count, double dt)> advance{};
  int parts_a_step = 1;

  /// A thorough look at the state after so many steps. It is taken at the start, every 256 steps,
  /// and before a state is stored or judged. By default it counts the values that are not finite.
  std::function<Health(std::int64_t step)> inspect{};
  /// A quick test of whether that look is needed now. It is made a few times a second.
  std::function<bool()> looks_healthy{};
  /// Sets the initial state again. A short run that blows up is then replayed, to find the step.
  std::function<void()> reset{};

  /// The name of a file from which `load_initial` fills the first state.
  std::string initial_file{};
  std::function<void()> load_initial{};
  /// The header of the checkpoint that the plan continues, if the mini-app has read that itself.
  std::optional<CheckpointHeader> header{};
  /// The totals that the checks compare with those of the first state, which begin() is told.
  std::function<NamedTotals()> totals{};
  /// Whether the kernels give the same bits on every machine, as a deck's digest needs.
  bool has_portable_bits = true;
  /// Called once the first state is loaded. Checkpoints carry its result on to later runs.
  std::function<Fields(const Start&)> begin{};
  Fields attributes{};  ///< further ones for the output and the checkpoints

  /// That the kernels have had to read and write so far, on all ranks. By default each step reads
  /// and writes the state once.
  std::function<double()> bytes_moved{};
  double working_bytes = 0;  ///< on this rank; by default twice its state
  double flops_a_cell_step = 0;
};

/// All that the time loop needs to know of a mini-app.
struct Simulation {
  std::string app;  ///< as in Program
  const Grid& grid;
  /// All that decides the state after a given number of steps, each under the name of its flag.
  Fields problem;
  double dt = 0;  ///< in seconds, unless there is `choose_dt`
  /// All that a restart needs. It holds the initial state when simulate() is called.
  std::vector<StateField> state;
  /// Collective. Its argument is the step's length, or less in a last step that lands on the end.
  std::function<void(double dt)> step{};
  /// Collective. Adds the checks of the last state. The result has the metrics `time` and
  /// `finished`.
  std::function<void(Result&)> check{};

  std::vector<std::string> physics{};  ///< the names in `problem` that a branch may change
  std::string title{};                 ///< of the problem; by default the name of the mini-app
  OutputChoice output{};
  SimulationHooks hooks{};
  /// Collective. Takes the place of `dt`, and gives the length of the next step. That must depend
  /// on the state alone. The least of all ranks counts, and one that is not positive fails the run.
  std::function<double()> choose_dt{};
  /// Fields that follow the state without acting on it, such as the greatest value so far.
  /// Checkpoints keep them, and the digest leaves them out.
  std::vector<StateField> tallies{};
  ParticleState particles{};
};

/// Collective. Takes a simulation to the end of the plan, or until it blows up or is asked to stop.
/// The result has its speed, its digest, and the check `finite`. To step it yourself, use a Run.
Result simulate(Simulation simulation, const RunPlan& plan, const Context& context);

}  // namespace squall
