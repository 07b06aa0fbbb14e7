#include <squall/simulation/detail/defaults.hpp>

#include <squall/simulation/detail/setup.hpp>

#include <cmath>

namespace squall::detail {
namespace {

void fill_in_output(Simulation& simulation, const ExecInstance& instance) {
  const Grid& grid = simulation.grid;
  OutputChoice& output = simulation.output;
  if (output.fields.empty()) {
    for (const StateField& each : simulation.state) {
      const auto source = [&grid, field = each.field, instance](Interval layers) {
        return layers_on_device(grid, *field, layers, instance);
      };
      output.fields.push_back({.info = each.info, .faces = each.field->faces, .on_device = source});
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

void choose_fields(const RunPlan& plan, OutputChoice& output) {
  std::vector<std::string> names(output.fields.size());
  std::ranges::transform(output.fields, names.begin(), [](auto& each) { return each.info.name; });
  const std::string objection = plan.objection_to_variables(names);
  require(objection.empty(), "--variables ", objection);
  std::erase_if(output.fields, [&](const OutputChoice::Field& field) {
    return plan.variables.empty() ? !field.is_usual : !plan.names_field(field.info.name);
  });
  output.is_single = output.is_single || plan.output_is_single;
}

void fill_in_hooks(Simulation& simulation, const ExecInstance& instance) {
  const Grid& grid = simulation.grid;
  SimulationHooks& hooks = simulation.hooks;
  const auto broken_cells = [&grid, fields = fields_of(simulation), instance] {
    return count_not_finite(grid, fields, instance);
  };
  if (!hooks.inspect) hooks.inspect = [=](std::int64_t /*step*/) { return Health{broken_cells()}; };
  if (!hooks.looks_healthy) hooks.looks_healthy = [=] { return broken_cells() == 0; };
  if (!hooks.totals) hooks.totals = [] { return NamedTotals(); };
  if (!hooks.advance) {
    hooks.advance = [&simulation](std::int64_t /*first*/, std::int64_t count, double dt) {
      for (std::int64_t n = 0; n < count; ++n) simulation.step(dt);
    };
  }
}

}  // namespace

void fill_in_defaults(Simulation& simulation, const RunPlan& plan, const ExecInstance& instance) {
  require(!simulation.state.empty(), "a simulation needs at least one field of state");
  require(simulation.step || simulation.hooks.advance, "a simulation needs a step to take");
  if (simulation.choose_dt) {
    require(simulation.dt == 0 && simulation.hooks.parts_a_step == 1,
            "a simulation with choose_dt has no dt, and takes each step in one part");
  } else {
    require(simulation.dt > 0 && std::isfinite(simulation.dt), "a time step cannot be ",
            simulation.dt, " s");
  }
  if (simulation.title.empty()) simulation.title = simulation.app;
  fill_in_output(simulation, instance);
  choose_fields(plan, simulation.output);
  fill_in_hooks(simulation, instance);
}

}  // namespace squall::detail
