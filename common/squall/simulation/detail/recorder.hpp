#pragma once

#include <squall/simulation/detail/integrator.hpp>
#include <squall/simulation/detail/output.hpp>

#include <list>

namespace squall::detail {

/// Decides when a run writes its outputs and its checkpoints, and writes them. A state that has
/// blown up is never written. All but the queries is collective.
class Recorder {
public:
  /// A file of an earlier run, and the name under which it is kept.
  struct KeptFile {
    std::string path;
    std::string kept;
  };

  /// Opens the output and the file of time series, if the plan has them.
  Recorder(const Setup& run, Integrator& integrator);

  /// Adds the state that the run starts from to the outputs, unless a restart is between records
  /// or the run before has recorded a later state.
  void record_start();
  /// Writes what is due after the step just taken. If an output fails, it writes a checkpoint.
  void record_due();
  /// Writes a checkpoint, if the run has asked for them.
  void checkpoint();
  /// Adds the state to the outputs.
  void record();
  void close();

  /// The outputs that this run has replaced.
  std::vector<KeptFile> kept_outputs() const;
  /// The name of a checkpoint that it has replaced, and that it does not continue.
  const std::string& kept_checkpoint() const { return kept_checkpoint_; }

private:
  struct Stream : Output {
    using Output::Output;
    double period = 0;
  };

  std::string rescue();
  bool overlaps() const;

  const Setup& run_;
  const RunPlan& plan_;
  const Clock& clock_;
  Integrator& integrator_;
  std::list<Stream> outputs_;
  std::optional<std::int64_t> checkpoint_step_;
  std::string kept_checkpoint_;
};

}  // namespace squall::detail
