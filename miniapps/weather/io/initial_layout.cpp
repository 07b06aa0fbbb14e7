#include <weather/io/initial_layout.hpp>

#include <weather/io/initial_names.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/problem/problem_settings.hpp>

#include <squall/io/files.hpp>
#include <squall/io/units.hpp>
#include <squall/runtime/table.hpp>

#include <cmath>

namespace squall::weather {
namespace {

using Role = CfAxis::Role;

class LayoutReader {
public:
  LayoutReader(const Communicator& comm, const std::string& path, const Notes& notes)
      : comm_(comm), path_(path), notes_(notes), contents_(contents_of(comm, path)) {}

  InitialLayout read(std::int64_t record) {
    layout_.attributes = contents_.attributes;
    std::array<const VariableHeader*, variables> fields{};
    check([&] { fields = find_fields(contents_, notes_); });
    for (int v = 0; v < variables; ++v) {
      if (fields[v] != nullptr) open_field(Variable(v), *fields[v], record);
    }
    check([&] {
      require(!records_.empty() || record == 0 || record == -1,
              "its fields have one record, so there is no record ", record);
    });
    read_centres("x", layout_.x);
    read_centres("z", layout_.z);
    return layout_;
  }

private:
  /// Collective. Runs local work, whose error is about the file.
  void check(const std::function<void()>& work) const {
    comm_.all_succeed([&] {
      try {
        work();
      } catch (const Error& error) {
        fail("cannot start from ", path_, ": ", error.what());
      }
    });
  }

  std::string units_of(const std::string& name) const {
    return find_entry(contents_.variables, name, "variable").words("units");
  }

  /// Collective. Only rank 0 reads the table of units.
  double factor_to(const char* units, const std::string& name) const {
    const std::string given = units_of(name);
    if (given.empty()) {
      notes_.assumed(printable(name), " in ", path_, " has no units, and is in ", units);
      return 1;
    }
    double factor = 0;
    check([&] {
      if (!comm_.is_root()) return;
      std::string why = text('"', printable(given, 60), "\" does not");
      try {
        factor = unit_factor(given, units).value_or(0);
      } catch (const Error& error) {
        why = error.what();
      }
      require(factor != 0, "the units of ", printable(name), " must convert to ", units, ", but ",
              why);
    });
    return comm_.broadcast(factor);
  }

  void open_field(Variable variable, const VariableHeader& header, std::int64_t record) {
    InitialLayout::Field field{header.name, VariableReader(comm_, path_, header.name)};
    std::optional<CfAxis> records;
    std::int64_t record_count = 0;
    check([&] {
      std::vector<CfAxis> axes;
      axes.reserve(header.dimensions.size());
      for (const std::string& name : header.dimensions) axes.push_back(find_axis(contents_, name));
      const std::string subject = text(printable(header.name), " has the dimensions (",
                                       printable(comma_list(header.dimensions)), ")");
      for (const Role role : {Role::x, Role::z}) {
        require(std::ranges::count(axes, role, &CfAxis::role) == 1, subject,
                ", of which one must be x and one z, by name or by the attribute axis");
      }
      for (std::size_t d = 0; d < axes.size(); ++d) {
        const CfAxis& axis = axes[d];
        const std::int64_t size = field.reader.shape()[d];
        require(size > 0 && size <= most_cells, "the dimension ", printable(axis.dimension),
                " has the length ", size);
        if (axis.role == Role::x || axis.role == Role::z) {
          adopt(axis, size);
        } else if (size > 1) {
          require(!records && could_be_records(axis), subject, ", but ", printable(axis.dimension),
                  " has ", size, " slices and is not its time; keep one slice");
          require(records_.empty() || records_ == axis.dimension, "its fields have records along ",
                  printable(records_), " and along ", printable(axis.dimension));
          records = axis;
          records_ = axis.dimension;
          record_count = size;
        }
      }
    });
    field.to_si = factor_to(output_fields[variable].units, header.name);
    if (records) field.record = find_record(*records, record_count, record);
    layout_.fields[variable] = std::move(field);
  }

  bool could_be_records(const CfAxis& axis) const {
    if (axis.role != Role::unknown) return axis.role == Role::time;
    const std::string units = axis.coordinate.empty() ? "" : units_of(axis.coordinate);
    return units.empty() || units == "1" || unit_factor(units, "s").has_value();
  }

  void adopt(const CfAxis& found, std::int64_t cells) {
    InitialLayout::Axis& axis = found.role == Role::x ? layout_.x : layout_.z;
    require(axis.cells == 0 || axis.dimension == found.dimension, "its fields lie along both ",
            printable(axis.dimension), " and ", printable(found.dimension),
            ", but must share the centres of the cells");
    require(cells >= sweep_reach, "it has ", cells, " cells in ", printable(found.dimension),
            ", and a grid needs at least ", sweep_reach);
    axis = {found.dimension, cells};
  }

  /// Missing values become NaN. Without a coordinate, the result is empty.
  std::vector<double> values_of(const CfAxis& axis) const {
    if (axis.coordinate.empty()) return {};
    const VariableReader reader(comm_, path_, axis.coordinate);
    std::vector<double> values(reader.size());
    reader.read(Interval{0, reader.size()}, values.data(), NAN);
    return values;
  }

  std::int64_t find_record(const CfAxis& axis, std::int64_t size, std::int64_t record) const {
    // A record that a killed run did not finish has no time.
    const std::vector<double> times = values_of(axis);
    std::vector<std::int64_t> whole;
    for (std::int64_t n = 0; n < size; ++n) {
      if (times.empty() || std::isfinite(times[n])) whole.push_back(n);
    }
    if (!times.empty())
      std::ranges::stable_sort(whole, {}, [&](std::int64_t n) { return times[n]; });
    const std::int64_t count = std::ssize(whole);
    check([&] {
      require(record >= -count && record < count, "it has ", count,
              " whole records, so there is no record ", record);
    });
    const std::int64_t number = record < 0 ? count + record : record;
    notes_.ignored("all the records along ", printable(axis.dimension), " in ", path_,
                   " but number ", number, ", of 0 to ", count - 1,
                   std::ranges::is_sorted(whole)
                       ? ""
                       : text(" in the order of their times, which is at ", times[whole[number]]));
    if (!times.empty() && std::ranges::count(times, times[whole[number]]) > 1) {
      notes_.assumed("of the records in ", path_, " whose time is ", times[whole[number]],
                     ", the right one is number ", whole[number], " in the file");
    }
    return whole[number];
  }

  void read_centres(const std::string& name, InitialLayout::Axis& axis) const {
    const CfAxis found = find_axis(contents_, axis.dimension);
    std::vector<double>& centres = axis.centres = values_of(found);
    if (centres.empty()) return;
    axis.has_units = !units_of(found.coordinate).empty();
    const double factor = factor_to("m", found.coordinate) * (found.points_down ? -1 : 1);
    for (double& centre : centres) centre *= factor;
    axis.reversed = centres.front() > centres.back();
    if (axis.reversed) std::ranges::reverse(centres);

    const double size = axis.size();
    const double spacing = size / static_cast<double>(axis.cells);
    const double start = centres[0] - spacing / 2;
    // x is periodic, so it may start anywhere. Depths may count from the lid.
    if (name == "x" || (found.points_down && std::abs(start + size) < spacing / 100)) {
      for (double& centre : centres) centre -= start;
      if (std::abs(start) > spacing / 100)
        notes_.assumed(name, " counts from the edge that lies at ", start, " m in ", path_);
    }
    check([&] {
      require(size <= 1e9 && size > 0 && axis.fills(size), printable(found.coordinate),
              " must hold the centres of equal cells",
              name == "z" ? ", of which the lowest lies on the ground" : "");
    });
  }

  const Communicator& comm_;
  const std::string& path_;
  const Notes& notes_;
  NetcdfContents contents_;
  InitialLayout layout_;
  std::string records_;  // their dimension
};

}  // namespace

bool InitialLayout::Axis::fills(double size) const {
  const double spacing = size / static_cast<double>(cells);
  double expected = 0.5;
  return std::ranges::all_of(centres, [&](double centre) {  // They may have been rounded.
    return std::abs(centre - expected++ * spacing) <= 0.01 * spacing + 2e-7 * size;
  });
}

double InitialLayout::Axis::size() const {
  const auto count = static_cast<double>(cells);
  return (centres.back() - centres.front()) * count / (count - 1);
}

InitialLayout read_initial_layout(const Communicator& comm, const std::string& path,
                                  std::int64_t record, const Notes& notes) {
  comm.on_root([&] { require_readable("initial file", path); });
  return LayoutReader(comm, path, notes).read(record);
}

}  // namespace squall::weather
