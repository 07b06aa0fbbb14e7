#pragma once

#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// An output file: the variables of an OutputChoice, with coordinates and the run's settings.
///
/// A record's time is NaN until all of its fields are on the disk, so a record that a killed job
/// left behind cannot pass for a whole one. All members are collective.
class Output {
public:
  /// A restart appends to the file if it exists. Otherwise the first record makes a new one.
  Output(const Setup& run, std::string path, OutputChoice choice);

  /// Adds the state, unless the file already has a whole record from this time or later.
  void write(double time);

  const std::string& path() const { return path_; }
  bool is_empty() const { return records_ == 0; }
  /// That of the plan, or of the file that the run appends to.
  const std::string& start_date() const { return start_date_; }
  void close();

  /// The name under which the file that was replaced is kept, if there was one.
  const std::string& kept() const { return kept_; }

private:
  void count_whole_records(NetcdfFile& file);
  void write_record(NetcdfFile& file, double time) const;

  const Setup& run_;
  std::string path_;
  OutputChoice choice_;
  std::string start_date_;
  std::optional<NetcdfFile> file_;
  std::string kept_;
  std::int64_t records_ = 0;
  double last_time_ = 0;
};

}  // namespace squall::detail
