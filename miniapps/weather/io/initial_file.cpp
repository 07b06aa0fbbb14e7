#include <weather/io/initial_file.hpp>

#include <weather/io/field_io.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/io/stored_problem.hpp>
#include <weather/problem_settings.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/table.hpp>

#include <cmath>

namespace squall::weather {
namespace {

/// Units in lower-case letters alone, so that m/s, m s-1 and m s**-1 are all ms.
std::string unit_letters(const VariableReader& variable) {
  const auto units = variable.attributes().find("units");
  std::string letters = units == variable.attributes().end() ? "" : plain_word(units->second.words);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters;
}

bool is_one_of(const std::string& letters, const std::string& spellings) {
  return letters.empty() || (' ' + spellings + ' ').find(' ' + letters + ' ') != std::string::npos;
}

constexpr const char* speeds = "ms msec metersecond meterspersecond metrespersecond";
constexpr std::array<const char*, variables> field_units{"kgm", speeds, speeds,
                                                         "k kelvin degk c degc celsius"};

/// Whether `centres` are those of equal cells that together are `size` long, from `start` on.
bool fill(const std::vector<double>& centres, double start, double size) {
  const double spacing = size / static_cast<double>(centres.size());
  double expected = 0.5;
  return std::ranges::all_of(centres, [&](double centre) {  // They may have been rounded.
    return std::abs(centre - start - expected++ * spacing) <= 0.01 * spacing + 2e-7 * size;
  });
}

double size_from(const std::vector<double>& centres) {
  const auto cells = static_cast<double>(centres.size());
  return (centres.back() - centres.front()) * cells / (cells - 1);
}

/// The conserved variables of a cell, from the fields of an output file.
std::array<double, variables> conserved(std::array<double, variables> cell, const Background& air,
                                        bool keep_pressure) {
  const double warmth = cell[rho_theta];
  if (keep_pressure) cell[rho] = -air.rho * warmth / (air.theta + warmth);
  const double density = air.rho + cell[rho];
  return {cell[rho], density * cell[rho_u], density * cell[rho_w],
          keep_pressure ? 0 : density * warmth + air.theta * cell[rho]};
}

}  // namespace

InitialFile::InitialFile(const Communicator& comm, const std::string& path, std::int64_t record)
    : comm_(comm), path_(path) {
  comm.on_root([&] { require_readable("initial file", path); });
  contents_ = contents_of(comm, path);
  for (int v = 0; v < variables; ++v) {
    if (has(output_fields[v].name)) open_field(Variable(v), record);
  }
  require(x_.cells > 0, path, " has none of the fields dens, uwnd, wwnd and theta; it has: ",
          printable(comma_list(contents_.variables)),
          has("rho_theta") ? ". To start from a checkpoint, use --restart or --branch" : "");
  read_axis("x", x_);
  read_axis("z", z_);
}

bool InitialFile::has(const std::string& variable) const {
  return std::ranges::count(contents_.variables, variable) > 0;
}

void InitialFile::open_field(Variable variable, std::int64_t record) {
  const Description& field = output_fields[variable];
  const VariableReader& reader = fields_[variable].emplace(comm_, path_, field.name);
  const std::vector<std::string>& names = reader.dimensions();
  require(names.size() <= 3 && std::ranges::count(names, "x") == 1 &&
              std::ranges::count(names, "z") == 1,
          path_, ": ", field.name, " has the dimensions (", printable(comma_list(names)),
          "), and not (z, x) or (t, z, x)");
  require(is_one_of(unit_letters(reader), field_units[variable]), path_, ": the units of ",
          field.name, " must be ", field.units);
  for (std::size_t d = 0; d < names.size(); ++d) {
    const std::int64_t size = reader.shape()[d];
    require(size > 0 && size <= most_cells, path_, ": the dimension ", printable(names[d]),
            " has the length ", size);
    if (names[d] == "x" || names[d] == "z") {
      (names[d] == "x" ? x_ : z_).cells = size;
    } else {
      records_[variable] = find_record(names[d], size, record);
    }
  }
}

/// Missing values become NaN. Without such a variable, the result is empty.
std::vector<double> InitialFile::read_coordinate(const std::string& name, std::int64_t size) const {
  if (!has(name)) return {};
  const VariableReader reader(comm_, path_, name);
  require(reader.dimensions() == std::vector{name}, path_, ": ", printable(name),
          " is not a coordinate of the dimension of that name");
  std::vector<double> values(size);
  reader.read(Interval{0, size}, values.data(), NAN);
  if (name != "x" && name != "z") return values;
  const std::string units = unit_letters(reader);
  if (is_one_of(units, "m meter meters metre metres")) return values;
  require(is_one_of(units, "km kilometer kilometers kilometre kilometres"), path_,
          ": the units of ", name, " must be m or km");
  for (double& value : values) value *= 1000;
  return values;
}

std::int64_t InitialFile::find_record(const std::string& dimension, std::int64_t size,
                                      std::int64_t record) const {
  // A record that a killed run did not finish has no time.
  const std::vector<double> times = read_coordinate(dimension, size);
  std::vector<std::int64_t> whole;
  for (std::int64_t n = 0; n < size; ++n) {
    if (times.empty() || std::isfinite(times[n])) whole.push_back(n);
  }
  const std::int64_t count = std::ssize(whole);
  require(record >= -count && record < count, path_, " has ", count,
          " whole records, so there is no record ", record);
  return whole[record < 0 ? count + record : record];
}

void InitialFile::read_axis(const std::string& name, Axis& axis) const {
  require(axis.cells >= sweep_reach, path_, " has ", axis.cells, " cells in ", name,
          ", and a grid needs at least ", sweep_reach);
  std::vector<double>& centres = axis.centres = read_coordinate(name, axis.cells);
  if (centres.empty()) return;
  axis.reversed = centres.front() > centres.back();
  if (axis.reversed) std::ranges::reverse(centres);
  const double size = size_from(centres);
  if (name == "x") {  // It is periodic, so it may start anywhere.
    const double start = centres[0] - size / static_cast<double>(2 * axis.cells);
    for (double& centre : centres) centre -= start;
  }
  require(size >= 1 && size <= 1e9 && fill(centres, 0, size), path_, ": ", name,
          " must hold the centres of equal cells, in metres",
          name == "z" ? ", of which the lowest lies on the ground" : "");
}

std::optional<Problem> InitialFile::problem() const {
  return stored_problem(contents_.attributes, path_);
}

void InitialFile::set_grid(Problem& problem) const {
  problem.nx = x_.cells;
  problem.nz = z_.cells;
  if (!fill(x_.centres, 0, problem.length)) problem.length = size_from(x_.centres);
  if (!fill(z_.centres, 0, problem.height)) problem.height = size_from(z_.centres);
}

/// A box of the grid over (z, x), whatever the order and the direction of the file's dimensions.
std::vector<double> InitialFile::read_box(Variable variable, const Slab& box) const {
  const std::optional<VariableReader>& reader = fields_[variable];
  if (!reader) return {};
  Slab stored;
  std::array<std::int64_t, 2> strides{1, 1};  // of z and x
  std::int64_t stride = 1;
  for (auto d = std::ssize(reader->dimensions()) - 1; d >= 0; --d) {
    const std::string& name = reader->dimensions()[d];
    std::int64_t start = records_[variable];
    std::int64_t count = 1;
    if (name == "z" || name == "x") {
      const int a = name == "z" ? 0 : 1;
      const Axis& axis = name == "z" ? z_ : x_;
      count = box.count[a];
      start = axis.reversed ? axis.cells - box.start[a] - count : box.start[a];
      strides[a] = stride;
    }
    stored.start.insert(stored.start.begin(), start);
    stored.count.insert(stored.count.begin(), count);
    stride *= count;
  }
  std::vector<double> raw(stored.size());
  reader->read(stored, raw.data(), NAN);

  std::vector<double> values;
  values.reserve(raw.size());
  for (std::int64_t k = 0; k < box.count[0]; ++k) {
    for (std::int64_t i = 0; i < box.count[1]; ++i) {
      values.push_back(raw[(z_.reversed ? box.count[0] - 1 - k : k) * strides[0] +
                           (x_.reversed ? box.count[1] - 1 - i : i) * strides[1]]);
    }
  }
  return values;
}

void InitialFile::load(Solver& solver) const {
  const Problem& p = solver.problem();
  Problem own = p;
  set_grid(own);
  require(own.identity() == p.identity(), path_,
          " is of another grid: ", p.difference_from(own.identity()));
  const bool keep_pressure = p.bubbles_keep_pressure && !fields_[rho];

  for_each_band(solver, [&](Interval rows, const Slab& box) {
    std::array<std::vector<double>, variables> given;
    std::array<std::vector<double>, variables> state;
    for (int v = 0; v < variables; ++v) given[v] = read_box(Variable(v), box);
    comm_.all_succeed([&] {
      for (std::int64_t k = box.start[0], n = 0; k < box.start[0] + box.count[0]; ++k) {
        const Background air = background_at(p, (static_cast<double>(k) + 0.5) * p.dz());
        const std::array limits{air.rho / 2, fastest_signal, fastest_signal, air.theta / 2};
        for (std::int64_t i = box.start[1]; i < box.start[1] + box.count[1]; ++i, ++n) {
          std::array<double, variables> cell{0, air.wind, 0, 0};
          for (int v = 0; v < variables; ++v) {
            if (fields_[v]) cell[v] = given[v][n];
            if (std::abs(cell[v]) < limits[v]) continue;
            const auto& [name, units, meaning] = output_fields[v];
            const std::string place = text(path_, ": ", name, " in row ", k, " and column ", i);
            require(!std::isnan(cell[v]), place, " is missing, or is not a number");
            fail(place, " is ", cell[v], ' ', units, ", which is too large for a ", meaning);
          }
          cell = conserved(cell, air, keep_pressure);
          for (int v = 0; v < variables; ++v) state[v].push_back(cell[v]);
        }
      }
    });
    for (int v = 0; v < variables; ++v) solver.set_rows(Variable(v), rows, state[v]);
  });
}

}  // namespace squall::weather
