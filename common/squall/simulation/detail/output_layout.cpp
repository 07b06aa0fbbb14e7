#include <squall/simulation/detail/output_layout.hpp>

#include <squall/app/report/output.hpp>
#include <squall/simulation/detail/start_date.hpp>
#include <squall/simulation/detail/trajectories.hpp>
#include <squall/simulation/identity.hpp>

namespace squall::detail {
namespace {

constexpr double output_format = 1;
constexpr std::string_view since = "seconds since ";

/// The centres of the cells along an axis, or the faces across it.
struct Coordinate {
  VariableInfo info;
  std::string axis;
  std::int64_t count;
  double first;  ///< in cells
  double spacing;

  std::vector<double> values() const {
    std::vector<double> all(count);
    for (std::int64_t n = 0; n < count; ++n) all[n] = (static_cast<double>(n) + first) * spacing;
    return all;
  }
};

Coordinate coordinate_of(const Grid& grid, int d, int faces = at_centres) {
  return {axis_info(dimensions_of(grid, faces)[d], grid.axis(d).name), grid.axis(d).name,
          grid.total(d, faces), is_on_faces(faces, d) ? 0 : 0.5, grid.spacing(d)};
}

bool is_of_particles(const Setup& run, const Grid& grid) { return &grid != &run.grid(); }

std::vector<Coordinate> coordinates_of(const Setup& run, const Grid& grid,
                                       const OutputChoice& choice) {
  std::vector<Coordinate> all;
  if (choice.fields.empty() || is_of_particles(run, grid)) return all;
  for (int d = 0; d < grid.dimensions(); ++d) {
    all.push_back(coordinate_of(grid, d));
    const auto has_faces = [d](const auto& field) { return is_on_faces(field.faces, d); };
    if (std::ranges::any_of(choice.fields, has_faces)) all.push_back(coordinate_of(grid, d, d));
  }
  return all;
}

std::vector<std::string> record_dimensions(const Grid& grid, int faces) {
  std::vector<std::string> names = dimensions_of(grid, faces);
  names.insert(names.begin(), "t");
  return names;
}

std::string time_units(const std::string& start_date) {
  if (start_date.empty()) return "s";
  const std::optional<std::string> date = parse_date(start_date);
  if (!date) fail("the start date \"", start_date, "\" is no date");
  return text(since, *date);
}

void define(NetcdfFile& file, const VariableInfo& info, const std::vector<std::string>& dimensions,
            bool is_single = false) {
  is_single ? file.add_variable<float>(info.name, dimensions)
            : file.add_variable<double>(info.name, dimensions);
  file.set_attribute(info.name, "units", info.units);
  file.set_attribute(info.name, "long_name", info.long_name.empty() ? info.name : info.long_name);
  if (!info.standard_name.empty())
    file.set_attribute(info.name, "standard_name", info.standard_name);
}

void write_on_root(NetcdfFile& file, const std::string& name, const Communicator& comm,
                   const std::function<std::vector<double>()>& make) {
  const std::vector<double> values = comm.is_root() ? make() : std::vector<double>();
  file.write(name, {{0}, {std::ssize(values)}}, values.data());
}

std::string units_of(const NetcdfFile& file, const std::string& name) {
  return printable(file.text_attribute(name, "units").value_or("").c_str());
}

void require_unchanged(const NetcdfFile& file, const std::string& name, const std::string& units,
                       const std::vector<std::string>& dimensions, bool is_single = false) {
  const std::vector<std::string> names = file.variables();
  require(std::count(names.begin(), names.end(), name) == 1, "it has no variable ", name);
  const StoredVariable stored = file.describe(name);
  require(Encoding(stored).is_plain(), name, " has been packed, or given a valid range");
  require(stored.type == (is_single ? StoredType::float32 : StoredType::float64), name,
          " is not in ", is_single ? "single" : "double", " precision, as this run would write it");
  require(file.dimensions_of(name) == dimensions, name, " no longer has the dimensions (",
          comma_list(dimensions), ")");
  require(units_of(file, name) == units, "the units of ", name, " are \"", units_of(file, name),
          "\", and not \"", units, '"');
}

void require_same_times(const NetcdfFile& file, const std::string& start_date) {
  const std::vector<std::string> names = file.variables();
  require(std::count(names.begin(), names.end(), "t") == 1, "it has no variable t");
  const std::string units = units_of(file, "t");
  const std::optional<std::string> date = start_date_of(file);
  const bool fits = date && (start_date.empty() || date == parse_date(start_date));
  require_unchanged(file, "t", fits ? units : time_units(start_date), {"t"});
  require(file.has_records("t"), "its dimension t is no longer unlimited");
}

void require_same_header(const NetcdfFile& file, const Setup& run, const Grid& grid,
                         const OutputChoice& choice) {
  const Simulation& simulation = run.simulation;
  const auto stored = file.text_attribute(NetcdfFile::global, "squall_problem");
  require(
      stored && file.number_attribute(NetcdfFile::global, "squall_output_format") == output_format,
      "it is not an output file of this version of squall-", simulation.app);
  const std::string difference = difference_between(stored.value_or(""), identity_of(run.problem));
  require(difference.empty(), difference);

  require(file.text_attribute(NetcdfFile::global, "featureType").has_value() ==
              is_of_particles(run, grid),
          "it is an output of another kind");
  if (is_of_particles(run, grid)) {
    const GridAxis& ids = grid.axis(0);
    require(file.dimension(ids.name) == ids.cells, "it has ", file.dimension(ids.name).value_or(0),
            " trajectories, and not ", ids.cells);
  }

  std::vector<std::string> others = file.variables();
  const auto take = [&](const std::string& name) { return std::erase(others, name) > 0; };
  for (const OutputChoice::Field& field : choice.fields) {
    if (take(field.info.name) || !field.may_be_absent) {
      require_unchanged(file, field.info.name, field.info.units,
                        record_dimensions(grid, field.faces), choice.is_in_floats(field));
    }
  }
  for (const Coordinate& coordinate : coordinates_of(run, grid, choice)) {
    const std::string& name = coordinate.info.name;
    require_unchanged(file, name, coordinate.info.units, {name});
    require(file.dimension(name) == coordinate.count, "it has ", file.dimension(name).value_or(0),
            " cells in ", name, ", and not ", coordinate.count);
  }
  require_same_times(file, run.plan.start_date);
  for (const VariableInfo& series : choice.series) {
    if (take(series.name)) require_unchanged(file, series.name, series.units, {"t"});
  }
  for (const std::string& name : others) {
    require(!file.has_records(name) || name == "t",
            "this run has no values for the records of its variable ", printable(name));
  }
}

}  // namespace

std::optional<std::string> start_date_of(const NetcdfFile& file) {
  const std::string units = units_of(file, "t");
  return units.starts_with(since) ? parse_date(units.substr(since.size())) : std::nullopt;
}

VariableInfo axis_info(const std::string& name, const std::string& axis) {
  if (axis == "z") return {name, "m", "height", "height"};
  return {name, "m", "distance",
          axis == "x" || axis == "y" ? text("projection_", axis, "_coordinate") : ""};
}

void mark_axis(NetcdfFile& file, const std::string& name, const std::string& axis) {
  if (axis == "x" || axis == "y" || axis == "z")
    file.set_attribute(name, "axis", axis == "x" ? "X" : axis == "y" ? "Y" : "Z");
  if (axis == "z") file.set_attribute(name, "positive", "up");
}

void define_output(NetcdfFile& file, const Setup& run, const Grid& grid,
                   const OutputChoice& choice) {
  const Simulation& simulation = run.simulation;
  file.add_dimension("t", NetcdfFile::unlimited);
  if (is_of_particles(run, grid)) file.add_dimension(grid.axis(0).name, grid.total(0));
  for (const auto& [info, axis, count, first, spacing] : coordinates_of(run, grid, choice)) {
    file.add_dimension(info.name, count);
    define(file, info, {info.name});
    mark_axis(file, info.name, axis);
  }
  for (const auto& profile : choice.profiles)
    define(file, profile.info, {grid.axis(profile.axis).name});
  for (const auto& field : choice.fields)
    define(file, field.info, record_dimensions(grid, field.faces), choice.is_in_floats(field));
  for (const VariableInfo& series : choice.series) define(file, series, {"t"});
  // It comes last in a record, so writing it extends the file. In CF's terms it is a time only if
  // it has a date.
  const bool has_date = !run.plan.start_date.empty();
  define(file,
         {"t", time_units(run.plan.start_date), "time", has_date ? "time" : "forecast_period"},
         {"t"});
  if (has_date) {
    file.set_attribute("t", "calendar", "proleptic_gregorian");
    file.set_attribute("t", "axis", "T");
  }

  set_conventions(file, "squall-" + simulation.app, simulation.title);
  set_attributes(file, {{"squall_output_format", output_format},
                        {"squall_problem", identity_of(run.problem)},
                        {"kernels", run.plan.kernels}});
  if (simulation.dt > 0) set_attributes(file, {{"dt", simulation.dt}});
  if (choice.fields.empty()) set_attributes(file, {{"squall_series_only", true}});
  set_attributes(file, simulation.hooks.attributes);
  set_attributes(file, run.problem);
  if (is_of_particles(run, grid)) {
    describe_trajectories(file, simulation.particles, choice);
    write_ids(file, grid);
  }
  for (const Coordinate& coordinate : coordinates_of(run, grid, choice))
    write_on_root(file, coordinate.info.name, run.comm(), [&] { return coordinate.values(); });
  for (const OutputChoice::Profile& profile : choice.profiles) {
    write_on_root(file, profile.info.name, run.comm(), [&] {
      std::vector<double> values = coordinate_of(grid, profile.axis).values();
      std::ranges::transform(values, values.begin(), profile.at);
      return values;
    });
  }
}

void require_appendable(NetcdfFile& file, const std::string& path, const Setup& run,
                        const Grid& grid, const OutputChoice& choice) {
  const Communicator& comm = run.comm();
  comm.all_succeed([&] {
    try {
      require_same_header(file, run, grid, choice);
    } catch (const Error& error) {
      fail("cannot append to ", path, ": ", error.what());
    }
  });
  file.require_whole();
  if (is_of_particles(run, grid)) require_ids(file, path, grid);
  for (const Coordinate& coordinate : coordinates_of(run, grid, choice)) {
    std::vector<double> stored(comm.is_root() ? coordinate.count : 0);
    file.read(coordinate.info.name, {{0}, {std::ssize(stored)}}, stored.data());
    comm.on_root([&] {
      require(stored == coordinate.values(), "cannot append to ", path, ": its coordinate ",
              coordinate.info.name, " has been reversed or changed");
    });
  }
}

}  // namespace squall::detail
