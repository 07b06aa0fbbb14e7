#pragma once

#include <squall/io/detail/background.hpp>
#include <squall/simulation/detail/integrator.hpp>
#include <squall/simulation/detail/output.hpp>
#include <squall/simulation/detail/stored_state.hpp>

#include <list>

namespace squall::detail {

/// Decides when a run writes its outputs and its checkpoints, and writes them. A state that has
/// blown up is never written. All but the queries is collective.
///
/// Where it can, it takes a snapshot, and a second thread writes that while the steps go on. There
/// is one snapshot of a record and one of the state, so the next must wait until those are written.
/// The files are always written in the order in which they became due.
class Recorder {
public:
  /// A file of an earlier run, and the name under which it is kept.
  struct KeptFile {
    std::string path;
    std::string kept;
  };

  /// Opens the output and the files of trajectories and of time series, if the plan has them.
  Recorder(const Setup& run, Integrator& integrator, const Notes& notes);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { wait(); }

  /// Adds the state that the run starts from to the outputs, unless a restart is between records
  /// or the run before has recorded a later state.
  void record_start();
  /// Writes what is due after the step just taken. If an output has failed, it writes a checkpoint
  /// from which a restart leaves out no record.
  void record_due();

  // These are for the end of a run, and have written their files when they return.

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
  /// A checkpoint that is yet to be written.
  struct Saved {
    std::int64_t step;
    Fields header;
    bool is_snapshot;
  };

  const Communicator& ranks() const { return writer_ ? writer_->ranks() : run_.comm(); }
  void choose_mode(const Notes& notes);
  bool overlaps() const;
  void write(const std::vector<Stream*>& outputs, bool with_checkpoint, bool may_go_on);
  void write_in_turn(const std::vector<Stream*>& outputs, bool with_checkpoint, bool may_rescue);
  std::optional<Saved> save(bool is_snapshot);
  void store(const std::optional<Saved>& saved);
  void rescuing(const std::function<void()>& work);
  void wait() const;

  const Setup& run_;
  const RunPlan& plan_;
  const Clock& clock_;
  Integrator& integrator_;
  std::optional<BackgroundWriter> writer_;
  bool is_beside_ = false;
  std::list<Stream> outputs_;
  std::optional<StoredState> state_;
  std::optional<Saved> rescue_;           // of the latest snapshot of the state
  std::optional<std::int64_t> due_step_;  // of the latest checkpoint, which may not be written yet
  // While there is a job, only the writer's thread uses these.
  std::optional<std::int64_t> stored_step_;
  bool is_storing_ = false;
  std::string kept_checkpoint_;
};

}  // namespace squall::detail
