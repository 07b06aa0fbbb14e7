#include <storm/io/output_variables.hpp>

#include <span>

namespace squall::storm {
namespace {

void add_species(const Problem& problem, std::vector<OutputField>& table) {
  int kind = 0;
  for (const Species& each : species_of(problem))
    table.push_back(
        {{each.name, "kg kg-1", each.long_name, each.standard_name}, mixing_ratio_of(kind++)});
}

OutputField updraft() {
  return {{"wwnd", "m s-1", "vertical wind", "upward_air_velocity"}, Quantity::w};
}

OutputField vorticity() {
  return {{"vorticity", "s-1", "vertical vorticity", "atmosphere_upward_relative_vorticity"},
          Quantity::vorticity,
          false};
}

/// CF has no standard name for a departure.
std::vector<OutputField> cell_fields(const Problem& problem) {
  std::vector<OutputField> table{
      {{"uwnd", "m s-1", "wind along x", "x_wind"}, Quantity::u},
      {{"vwnd", "m s-1", "wind along y", "y_wind"}, Quantity::v},
      updraft(),
      {{"theta", "K", "potential temperature departure"}, Quantity::theta}};
  add_species(problem, table);
  table.insert(
      table.end(),
      {{{"reflectivity", "dBZ", "simulated radar reflectivity", "equivalent_reflectivity_factor"},
        Quantity::reflectivity},
       {{"dens", "kg m-3", "dry density departure"}, Quantity::density, false},
       {{"pressure", "Pa", "pressure departure"}, Quantity::pressure, false},
       vorticity()});
  return table;
}

std::vector<OutputField> column_fields() {
  return {{{"composite_reflectivity", "dBZ", "composite reflectivity"},
           Quantity::composite_reflectivity},
          {{"updraft_helicity", "m2 s-2", "updraft helicity from 2 to 5 km"},
           Quantity::updraft_helicity}};
}

VariableInfo water_on_ground(const Problem& problem) {
  if (std::ssize(species_of(problem)) > rain + 1)
    return {"rain", "kg m-2", "precipitation on the ground", "precipitation_amount"};
  return {"rain", "kg m-2", "rain on the ground", "rainfall_amount"};
}

VariableInfo parcel_count() { return {"parcel_count", "1", "parcels in the cell"}; }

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

StoredContents stored_contents(const Problem& problem, bool has_parcels) {
  StoredContents all;
  all.state_bytes =
      problem.value_bytes() * static_cast<double>(rho_qv + species_of(problem).size()) + 8;
  const auto add = [&](const VariableInfo& info, bool is_usual, bool is_flat) {
    all.fields.push_back(info.name);
    if (!is_usual) all.on_request.push_back(info.name);
    if (is_flat) all.flat.push_back(info.name);
  };
  for (const OutputField& field : cell_fields(problem)) add(field.info, field.is_usual, false);
  add(water_on_ground(problem), true, true);
  for (const OutputField& field : column_fields()) add(field.info, field.is_usual, true);
  for (const VariableInfo& info : Swaths::variables()) add(info, true, true);
  if (has_parcels) add(parcel_count(), false, false);
  return all;
}

std::vector<OutputField> sampled_fields(const Problem& problem) {
  std::vector<OutputField> table{
      {{"theta", "K", "potential temperature", "air_potential_temperature"}, Quantity::theta},
      updraft(),
      vorticity()};
  add_species(problem, table);
  return table;
}

OutputChoice output_of(const Solver& solver, const Swaths& swaths, const Parcels* parcels) {
  OutputChoice output;
  const auto add_derived = [&](const OutputField& field, int faces, bool may_be_absent) {
    output.fields.push_back({.info = field.info,
                             .faces = faces,
                             .may_be_absent = may_be_absent,
                             .is_usual = field.is_usual,
                             .on_device = [&solver, quantity = field.quantity](Interval layers) {
                               return solver.derive(quantity, layers);
                             }});
  };
  const auto add_stored = [&](const StateField& stored, bool may_be_absent) {
    output.fields.push_back({.info = stored.info,
                             .faces = on_floor,
                             .may_be_absent = may_be_absent,
                             .on_device = [&solver, field = stored.field](Interval layers) {
                               return layers_on_device(solver.grid(), *field, layers,
                                                       solver.instance());
                             }});
  };
  // The first outputs of format 1 have only the fields that may not be absent.
  for (const OutputField& field : cell_fields(solver.problem()))
    add_derived(field, at_centres, field.quantity == Quantity::vorticity);
  add_stored({&solver.water_on_ground(), water_on_ground(solver.problem())}, false);
  for (const OutputField& field : column_fields()) add_derived(field, on_floor, true);
  for (const StateField& swath : swaths.fields()) add_stored(swath, true);
  if (parcels != nullptr) {
    output.fields.push_back({.info = parcel_count(),
                             .is_usual = false,
                             .on_device = std::bind_front(&Parcels::counts, parcels)});
  }
  add_profiles(solver, output);
  add_series(solver, output);
  return output;
}

}  // namespace squall::storm
