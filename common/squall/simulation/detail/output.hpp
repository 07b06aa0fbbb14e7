#pragma once

#include <squall/simulation/detail/field_set.hpp>
#include <squall/simulation/detail/setup.hpp>

namespace squall::detail {

/// An output file: the variables of an OutputChoice, with coordinates and the run's settings.
///
/// A record's time is NaN until all of its fields are on the disk, so a record that a killed job
/// left behind cannot pass for a whole one. All members are collective.
class Output {
public:
  /// A restart appends to the file if it exists. Otherwise the first record makes a new one.
  /// The file is opened on `ranks`, which are those of the run. Its fields are those of `grid`.
  Output(const Setup& run, Communicator ranks, std::string path, const Grid& grid,
         OutputChoice choice);

  /// Whether it has no whole record from this time or later.
  bool lacks(double time) const { return records_ == 0 || time > last_time_ + run_.clock->slack(); }
  /// Returns the job that adds the state as a record. With a snapshot, any thread may run that
  /// later, and otherwise the caller must do so at once.
  std::function<void()> take_record(double time, bool with_snapshot);

  FieldSet& fields() { return fields_; }
  bool has_fields() const { return !choice_.fields.empty(); }
  const std::string& path() const { return path_; }
  bool is_empty() const { return records_ == 0; }
  /// That of the plan, or of the file that the run appends to.
  const std::string& start_date() const { return start_date_; }
  void close();

  /// The name under which the file that was replaced is kept, if there was one.
  const std::string& kept() const { return kept_; }

private:
  void count_whole_records(NetcdfFile& file);
  struct Record {
    std::int64_t number;
    double time;
    std::vector<double> series;
    bool is_snapshot;
  };
  void add(const Record& record);
  void write_record(NetcdfFile& file, const Record& record);

  const Setup& run_;
  Communicator ranks_;
  std::string path_;
  OutputChoice choice_;
  FieldSet fields_;
  std::string start_date_;
  std::optional<NetcdfFile> file_;
  std::string kept_;
  std::int64_t records_ = 0;
  double last_time_ = 0;
};

}  // namespace squall::detail
