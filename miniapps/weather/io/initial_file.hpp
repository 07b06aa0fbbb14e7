#pragma once

#include <weather/solver.hpp>

#include <squall/io/variable_reader.hpp>

#include <array>
#include <optional>

namespace squall::weather {

/// The fields to start from, in a NetCDF file that Squall or any other tool has written. They have
/// the names and the meanings of those in an output file. All members are collective.
class InitialFile {
public:
  /// `record` counts the whole records from 0, or from the end if it is negative.
  InitialFile(const Communicator& comm, const std::string& path, std::int64_t record);

  /// The problem of the run that wrote the file, if one did.
  std::optional<Problem> problem() const;

  /// Gives `problem` the file's numbers of cells, and the size that any coordinates say.
  void set_grid(Problem& problem) const;

  /// Throws unless the solver has that grid, and every value can be a departure from its
  /// background.
  void load(Solver& solver) const;

private:
  struct Axis {
    std::int64_t cells = 0;
    std::vector<double> centres{};  ///< in metres and rising; none if the file has no coordinate
    bool reversed = false;
  };

  bool has(const std::string& variable) const;
  std::vector<double> read_coordinate(const std::string& name, std::int64_t size) const;
  void open_field(Variable variable, std::int64_t record);
  std::int64_t find_record(const std::string& dimension, std::int64_t size,
                           std::int64_t record) const;
  void read_axis(const std::string& name, Axis& axis) const;
  std::vector<double> read_box(Variable variable, const Slab& box) const;

  Communicator comm_;
  std::string path_;
  NetcdfContents contents_;
  std::array<std::optional<VariableReader>, variables> fields_;
  std::array<std::int64_t, variables> records_{};
  Axis x_;
  Axis z_;
};

}  // namespace squall::weather
