#include <storm/io/output_variables.hpp>

#include <span>

namespace squall::storm {
namespace {

struct OutputField {
  VariableInfo info;
  std::optional<Quantity> quantity;  ///< none for the rain on the ground
  bool is_usual = true;
};

/// CF has no standard name for a departure.
std::vector<OutputField> output_fields(const Problem& problem) {
  std::vector<OutputField> table{
      {{"uwnd", "m s-1", "wind along x", "x_wind"}, Quantity::u},
      {{"vwnd", "m s-1", "wind along y", "y_wind"}, Quantity::v},
      {{"wwnd", "m s-1", "vertical wind", "upward_air_velocity"}, Quantity::w},
      {{"theta", "K", "potential temperature departure"}, Quantity::theta}};
  const VariableInfo rain_alone{"rain", "kg m-2", "rain on the ground", "rainfall_amount"};
  const VariableInfo all_precipitation{"rain", "kg m-2", "precipitation on the ground",
                                       "precipitation_amount"};
  int kind = 0;
  for (const Species& each : species_of(problem))
    table.push_back(
        {{each.name, "kg kg-1", each.long_name, each.standard_name}, mixing_ratio_of(kind++)});
  table.insert(
      table.end(),
      {{{"reflectivity", "dBZ", "simulated radar reflectivity", "equivalent_reflectivity_factor"},
        Quantity::reflectivity},
       {kind > rain + 1 ? all_precipitation : rain_alone, std::nullopt},
       {{"dens", "kg m-3", "dry density departure"}, Quantity::density, false},
       {{"pressure", "Pa", "pressure departure"}, Quantity::pressure, false}});
  return table;
}

void add_profiles(const Solver& solver, OutputChoice& output) {
  const auto add = [&](const VariableInfo& info, double Layer::* member) {
    output.profiles.push_back({info, along_z, [&solver, member](double z) {
                                 return solver.background().at(static_cast<std::size_t>(
                                            z / solver.grid().spacing(along_z))).*
                                        member;
                               }});
  };
  add({"dens_background", "kg m-3", "background dry density"}, &Layer::rho);
  add({"theta_background", "K", "background potential temperature", "air_potential_temperature"},
      &Layer::theta);
  add({"pressure_background", "Pa", "background pressure", "air_pressure"}, &Layer::pressure);
  add({"qv_background", "kg kg-1", "background vapour mixing ratio"}, &Layer::qv);
  add({"uwnd_background", "m s-1", "background wind along x"}, &Layer::u);
  add({"vwnd_background", "m s-1", "background wind along y"}, &Layer::v);
}

void add_series(const Solver& solver, OutputChoice& output) {
  output.series = {{"w_min", "m s-1", "least vertical wind"},
                   {"w_max", "m s-1", "greatest vertical wind"},
                   {"theta_min", "K", "least potential temperature departure"},
                   {"theta_max", "K", "greatest potential temperature departure"},
                   {"qr_max", "kg kg-1", "greatest rain water mixing ratio"},
                   {"rain_kg", "kg", "all the rain on the ground"}};
  const std::vector<Species> species = species_of(solver.problem());
  for (const Species& each : std::span(species).subspan(rain + 1)) {
    output.series.push_back(
        {text(each.name, "_max"), "kg kg-1", text("greatest ", each.long_name)});
    output.series.push_back({each.total, "kg", text("mass of ", each.name, " in all the air")});
  }
  output.series_values = [&solver] {
    const Extremes w = solver.extremes(Quantity::w_on_face);
    const Extremes theta = solver.extremes(Quantity::theta);
    std::vector values{w.min,        w.max, theta.min, theta.max, solver.extremes(Quantity::qr).max,
                       solver.rain()};
    for (int kind = rain + 1; kind < solver.species_count(); ++kind)
      values.insert(values.end(),
                    {solver.extremes(mixing_ratio_of(kind)).max, solver.mass_of(kind)});
    return values;
  };
}

}  // namespace

std::vector<std::string> field_names(const Problem& problem) {
  std::vector<std::string> names;
  for (const OutputField& field : output_fields(problem)) names.push_back(field.info.name);
  return names;
}

OutputChoice output_of(const Solver& solver) {
  OutputChoice output;
  for (const OutputField& field : output_fields(solver.problem())) {
    const auto source = [&solver, quantity = field.quantity](Interval layers) {
      return quantity ? solver.derive(*quantity, layers)
                      : layers_on_device(solver.grid(), solver.water_on_ground(), layers,
                                         solver.instance());
    };
    output.fields.push_back({.info = field.info,
                             .faces = field.quantity ? at_centres : on_floor,
                             .is_usual = field.is_usual,
                             .on_device = source});
  }
  add_profiles(solver, output);
  add_series(solver, output);
  return output;
}

}  // namespace squall::storm
