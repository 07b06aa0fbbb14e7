#include <squall/simulation/detail/defaults.hpp>

#include <squall/simulation/detail/run.hpp>

#include <cmath>

namespace squall::detail {
namespace {

void fill_in_output(Simulation& simulation, const ExecInstance& instance) {
  const Grid& grid = simulation.grid;
  OutputChoice& output = simulation.output;
  if (output.fields.empty()) {
    for (const StateField& each : simulation.state) {
      const auto source = [&grid, field = each.field, instance](Interval layers) {
        return get_layers(grid, *field, layers, instance);
      };
      output.fields.push_back({each.info, source, each.field->faces});
    }
  }
  if (output.series_values) return;
  for (const auto& [field, info] : simulation.state) {
    const std::string& what = info.long_name.empty() ? info.name : info.long_name;
    output.series.push_back({info.name + "_min", info.units, "least " + what});
    output.series.push_back({info.name + "_max", info.units, "greatest " + what});
  }
  output.series_values = [&grid, fields = fields_of(simulation), instance] {
    std::vector<double> values;
    for (const FieldView* const field : fields) {
      const Extremes extremes = extremes_of(grid, *field, instance);
      values.insert(values.end(), {extremes.min, extremes.max});
    }
    return values;
  };
}

void fill_in_hooks(Simulation& simulation, const ExecInstance& instance) {
  const Grid& grid = simulation.grid;
  SimulationHooks& hooks = simulation.hooks;
  const auto broken_cells = [&grid, fields = fields_of(simulation), instance] {
    return count_not_finite(grid, fields, instance);
  };
  if (!hooks.inspect) hooks.inspect = [=](std::int64_t /*step*/) { return Health{broken_cells()}; };
  if (!hooks.looks_healthy) hooks.looks_healthy = [=] { return broken_cells() == 0; };
  if (!hooks.advance) {
    hooks.advance = [&simulation](std::int64_t /*first*/, std::int64_t count, double dt) {
      for (std::int64_t n = 0; n < count; ++n) simulation.step(dt);
    };
  }
}

}  // namespace

void fill_in_defaults(Simulation& simulation, const ExecInstance& instance) {
  require(!simulation.state.empty(), "a simulation needs at least one field of state");
  require(simulation.step || simulation.hooks.advance, "a simulation needs a step to take");
  require(simulation.dt > 0 && std::isfinite(simulation.dt), "a time step cannot be ",
          simulation.dt, " s");
  if (simulation.title.empty()) simulation.title = simulation.app;
  fill_in_output(simulation, instance);
  fill_in_hooks(simulation, instance);
}

}  // namespace squall::detail
