#include <weather/io/output_layout.hpp>

#include <weather/io/output_variables.hpp>
#include <weather/io/start_date.hpp>
#include <weather/io/stored_problem.hpp>

#include <squall/app/report/output.hpp>

namespace squall::weather {
namespace {

constexpr double output_format = 1;
constexpr std::string_view since = "seconds since ";

struct Axis {
  Description variable;
  std::int64_t cells;
  double spacing;

  std::vector<double> centres() const {
    std::vector<double> all(cells);
    for (std::int64_t n = 0; n < cells; ++n) all[n] = (static_cast<double>(n) + 0.5) * spacing;
    return all;
  }
};

std::array<Axis, 2> axes_of(const Problem& problem) {
  return {{{{"x", "m", "distance", "projection_x_coordinate"}, problem.nx, problem.dx()},
           {{"z", "m", "height", "height"}, problem.nz, problem.dz()}}};
}

std::string time_units(const std::string& start_date) {
  if (start_date.empty()) return "s";
  const std::optional<std::string> date = parse_date(start_date);
  if (!date) fail("the start date \"", start_date, "\" is no date");
  return text(since, *date);
}

void define(NetcdfFile& file, const Description& variable,
            const std::vector<std::string>& dimensions) {
  file.add_variable<double>(variable.name, dimensions);
  file.set_attribute(variable.name, "units", variable.units);
  file.set_attribute(variable.name, "long_name", variable.long_name);
  if (*variable.standard_name != '\0')
    file.set_attribute(variable.name, "standard_name", variable.standard_name);
}

std::string units_of(const NetcdfFile& file, const std::string& name) {
  return printable(file.text_attribute(name, "units").value_or("").c_str());
}

void require_unchanged(const NetcdfFile& file, const std::string& name, const std::string& units,
                       const std::vector<std::string>& dimensions) {
  const std::vector<std::string> names = file.variables();
  require(std::count(names.begin(), names.end(), name) == 1, "it has no variable ", name);
  const StoredVariable stored = file.describe(name);
  require(Encoding(stored).is_plain(), name, " has been packed, or given a valid range");
  require(stored.type == StoredType::float64, name, " is no longer in double precision");
  require(file.dimensions_of(name) == dimensions, name, " no longer has the dimensions (",
          comma_list(dimensions), ")");
  require(units_of(file, name) == units, "the units of ", name, " are \"", units_of(file, name),
          "\", and not \"", units, '"');
}

void require_same_times(const NetcdfFile& file, const std::string& start_date) {
  const std::vector<std::string> names = file.variables();
  require(std::count(names.begin(), names.end(), "t") == 1, "it has no variable t");
  const std::string units = units_of(file, "t");
  const auto date =
      units.starts_with(since) ? parse_date(units.substr(since.size())) : std::nullopt;
  const bool fits = date && (start_date.empty() || date == parse_date(start_date));
  require_unchanged(file, "t", fits ? units : time_units(start_date), {"t"});
  require(file.has_records("t"), "its dimension t is no longer unlimited");
}

void require_same_header(const NetcdfFile& file, const Config& config) {
  const auto stored = file.text_attribute(NetcdfFile::global, "squall_problem");
  require(
      stored && file.number_attribute(NetcdfFile::global, "squall_output_format") == output_format,
      "it is not an output file of this version of squall-weather");
  const std::string difference = config.problem.difference_from(stored.value_or(""));
  require(difference.empty(), difference);
  for (const Description& field : output_fields)
    require_unchanged(file, field.name, field.units, {"t", "z", "x"});
  for (const Axis& axis : axes_of(config.problem)) {
    const std::string name = axis.variable.name;
    require_unchanged(file, name, axis.variable.units, {name});
    require(file.dimension(name) == axis.cells, "it has ", file.dimension(name).value_or(0),
            " cells in ", name, ", and not ", axis.cells);
  }
  require_same_times(file, config.start_date);
  for (const std::string& name : file.variables()) {
    const auto is_it = [&](const Description& variable) { return name == variable.name; };
    const auto* const series = std::ranges::find_if(output_series, is_it);
    if (series != output_series.end()) {
      require_unchanged(file, name, series->units, {"t"});
    } else if (is_it(pressure_field)) {
      require_unchanged(file, name, pressure_field.units, {"t", "z", "x"});
    } else {
      require(!file.has_records(name) || name == "t" || std::ranges::any_of(output_fields, is_it),
              "this run has no values for the records of its variable ", printable(name));
    }
  }
}

}  // namespace

void define_output(NetcdfFile& file, const Config& config, const Communicator& comm) {
  const Problem& problem = config.problem;
  file.add_dimension("t", NetcdfFile::unlimited);
  file.add_dimension("z", problem.nz);
  file.add_dimension("x", problem.nx);
  for (const Axis& axis : axes_of(problem)) define(file, axis.variable, {axis.variable.name});
  file.set_attribute("x", "axis", "X");
  file.set_attribute("z", "axis", "Z");
  file.set_attribute("z", "positive", "up");
  for (const auto& profile : output_profiles) define(file, profile.first, {"z"});
  for (const Description& field : output_fields) define(file, field, {"t", "z", "x"});
  define(file, pressure_field, {"t", "z", "x"});
  for (const Description& series : output_series) define(file, series, {"t"});
  // It comes last in a record, so writing it extends the file.
  // In CF's terms it is a time only if it has a date.
  const bool has_date = !config.start_date.empty();
  define(
      file,
      {"t", time_units(config.start_date).c_str(), "time", has_date ? "time" : "forecast_period"},
      {"t"});
  if (has_date) {
    file.set_attribute("t", "calendar", "proleptic_gregorian");
    file.set_attribute("t", "axis", "T");
  }

  set_conventions(file, "squall-weather", "Dry flow in a vertical plane: " + problem.name);
  file.set_attribute(NetcdfFile::global, "squall_output_format", output_format);
  store_problem(file, problem);
  file.set_attribute(NetcdfFile::global, "kernels", config.kernels);
  file.set_attribute(NetcdfFile::global, "dt", problem.dt());
  set_attributes(file, problem.fields());
  for (const Axis& axis : axes_of(problem)) {
    const std::vector<double> centres = comm.is_root() ? axis.centres() : std::vector<double>();
    file.write(axis.variable.name, {{0}, {std::ssize(centres)}}, centres.data());
  }
  for (const auto& [profile, member] : output_profiles) {
    std::vector<double> values =
        comm.is_root() ? axes_of(problem)[1].centres() : std::vector<double>();
    for (double& height : values) height = background_at(problem, height).*member;
    file.write(profile.name, {{0}, {std::ssize(values)}}, values.data());
  }
}

void require_appendable(NetcdfFile& file, const Config& config, const Communicator& comm) {
  comm.all_succeed([&] {
    try {
      require_same_header(file, config);
    } catch (const Error& error) {
      fail("cannot append to ", config.output, ": ", error.what());
    }
  });
  file.require_whole();
  for (const Axis& axis : axes_of(config.problem)) {
    std::vector<double> stored(comm.is_root() ? axis.cells : 0);
    file.read(axis.variable.name, {{0}, {std::ssize(stored)}}, stored.data());
    comm.on_root([&] {
      require(stored == axis.centres(), "cannot append to ", config.output, ": its coordinate ",
              axis.variable.name, " has been reversed or changed");
    });
  }
}

}  // namespace squall::weather
