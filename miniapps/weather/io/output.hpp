#pragma once

#include <weather/solver.hpp>

#include <squall/io/netcdf.hpp>

#include <optional>

namespace squall::weather {

/// The output file: miniWeather's variables, with coordinates, units and the run's settings.
///
/// A record's time is NaN until all of its fields are on the disk, so a record that a killed job
/// left behind cannot pass for a whole one. All members are collective.
class Output {
public:
  /// With `resume`, appends to the file if it exists, which must then be of the same problem.
  Output(const std::string& path, const Solver& solver, const std::string& kernels, bool resume);

  /// Adds the solver's state, unless the file already has a whole record from this time or later.
  void write(double time);

  bool is_empty() const { return records_ == 0; }
  void close() { file_->close(); }

private:
  void create(const std::string& kernels);
  void find_last_whole_record();
  void write_time(double time);

  std::string path_;
  const Solver& solver_;
  std::optional<NetcdfFile> file_;
  std::int64_t records_ = 0;
  double last_time_ = 0;
};

}  // namespace squall::weather
