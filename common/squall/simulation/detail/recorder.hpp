#pragma once

#include <squall/simulation/detail/integrator.hpp>
#include <squall/simulation/detail/output.hpp>

namespace squall::detail {

/// Decides when a run writes its output and its checkpoints, and writes them. A state that has
/// blown up is never written. All but next_event() is collective.
class Recorder {
public:
  /// Opens the output, if there is one.
  Recorder(const Run& run, Integrator& integrator);

  /// The next step after which something is due. It may lie beyond the end of the run.
  std::int64_t next_event() const;

  /// Adds the state that the run starts from to the output, unless a restart is between records
  /// or the run before has recorded a later state.
  void record_start();
  /// Writes what is due after the step just taken. If the output fails, it writes a checkpoint.
  void record_due();
  /// Writes a checkpoint, if the run has asked for them.
  void checkpoint();
  /// Adds the state to the output, if there is one.
  void record();
  void close();

  /// The name under which the output of an earlier run is kept, if this one has replaced it.
  std::string kept_output() const { return output_ ? output_->kept() : ""; }

  /// The same for a checkpoint that this run does not continue.
  const std::string& kept_checkpoint() const { return kept_checkpoint_; }

private:
  std::string rescue();
  bool is_due(double period) const;
  bool overlaps() const;

  const Run& run_;
  const RunPlan& plan_;
  const Schedule& schedule_;
  Integrator& integrator_;
  std::optional<Output> output_;
  std::optional<std::int64_t> checkpoint_step_;
  std::string kept_checkpoint_;
};

}  // namespace squall::detail
