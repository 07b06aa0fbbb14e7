#pragma once

#include <squall/simulation/simulation.hpp>

#include <memory>

namespace squall {

/// A run of a simulation, which its caller can step. It keeps to the plan's schedule, writes the
/// records and checkpoints that fall due, and watches for a blow-up and for requests to stop. The
/// result does not depend on how the steps are shared among the calls.
///
/// All but the queries is collective. Between calls, the caller may read and change the state.
class Run {
public:
  /// Starts the run. It loads the state of a restart or a branch, and writes the first record.
  Run(Simulation simulation, const RunPlan& plan, const Context& context);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Takes up to `count` steps. Returns false once the run has ended, blown up or been stopped.
  bool step(std::int64_t count = 1);
  /// Takes all that remain.
  void step_to_end();

  /// The steps since the start of the simulation, also after a restart.
  std::int64_t steps() const;
  /// The simulated seconds since then.
  double time() const;

  /// Writes the last checkpoint and record, and judges the state. Before the end of the plan, the
  /// result has the metric `finished` as false. No step can follow.
  Result finish();

private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace squall
