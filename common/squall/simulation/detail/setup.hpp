#pragma once

#include <squall/simulation/detail/clock.hpp>
#include <squall/simulation/detail/lineage.hpp>

namespace squall::detail {

/// A simulation whose first state is loaded, and whose every hook is set.
struct Setup {
  const Simulation& simulation;
  const RunPlan& plan;
  Start start;
  Bits bits;
  Fields problem;  ///< the simulation's, with its origin and its time offset
  Fields carried;  ///< its lineage, and what the mini-app adds
  std::unique_ptr<Clock> clock;
  double earliest_record;  ///< A record before this time would overlap those of the run before.
  ExecInstance instance{};

  const Grid& grid() const { return simulation.grid; }
  const Communicator& comm() const { return simulation.grid.comm(); }
};

inline FieldList fields_of(const std::vector<StateField>& named) {
  FieldList fields;
  for (const StateField& each : named) fields.push_back(each.field);
  return fields;
}

inline FieldList fields_of(const Simulation& simulation) { return fields_of(simulation.state); }

}  // namespace squall::detail
