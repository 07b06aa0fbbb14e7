#include <squall/simulation/detail/output.hpp>

#include <squall/app/report/output.hpp>
#include <squall/simulation/detail/output_layout.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace squall::detail {

namespace {

FieldSet fields_to_store(const Setup& run, const Grid& grid, const OutputChoice& choice) {
  std::vector<FieldSet::Member> members;
  members.reserve(choice.fields.size());
  for (const OutputChoice::Field& field : choice.fields)
    members.push_back({field.info.name, field.faces, choice.is_in_floats(field),
                       field.on_device ? field.on_device : device_source(field.source)});
  return {grid, members, run.instance};
}

/// The writer's thread must not call a mini-app's functions, so their values are taken now.
OutputChoice with_fixed_profiles(OutputChoice choice, const Grid& grid) {
  for (OutputChoice::Profile& profile : choice.profiles) {
    const double spacing = grid.spacing(profile.axis);
    std::vector<double> values(grid.comm().is_root() ? grid.total(profile.axis) : 0);
    for (std::size_t n = 0; n < values.size(); ++n)
      values[n] = profile.at((static_cast<double>(n) + 0.5) * spacing);
    profile.at = [values, spacing](double place) {
      return values.at(static_cast<std::size_t>(place / spacing));
    };
  }
  return choice;
}

}  // namespace

Output::Output(const Setup& run, Communicator ranks, std::string path, const Grid& grid,
               OutputChoice choice)
    : run_(run),
      ranks_(std::move(ranks)),
      path_(std::move(path)),
      choice_(with_fixed_profiles(std::move(choice), grid)),
      fields_(fields_to_store(run, grid, choice_)),
      start_date_(run.plan.start_date) {
  const Communicator& comm = run.comm();
  if (run.plan.restart.empty() || !comm.any(comm.is_root() && std::filesystem::exists(path_)))
    return;
  NetcdfFile existing(comm, path_, NetcdfFile::Mode::read);
  require_appendable(existing, path_, run, grid, choice_);
  start_date_ = start_date_of(existing).value_or("");
  count_whole_records(existing);
  existing.close();
  if (last_time_ > run.clock->end() + run.clock->slack()) {
    throw SharedError(text("cannot append to ", path_, ": it has reached ", last_time_,
                           " s, past this run's end at ", run.clock->end(),
                           " s; name another output"));
  }
  file_.emplace(ranks_, path_, NetcdfFile::Mode::append);
}

void Output::count_whole_records(NetcdfFile& file) {
  std::vector<double> times(file.whole("t").size());
  file.read("t", file.whole("t"), times.data());
  if (!times.empty() && std::isnan(times.back())) times.pop_back();  // It is to be overwritten.
  records_ = std::ssize(times);
  last_time_ = times.empty() ? 0 : times.back();
  if (std::adjacent_find(times.begin(), times.end(), std::not_fn(std::less<>())) != times.end()) {
    throw SharedError(
        text("cannot append to ", path_, ": its records are not in the order of time"));
  }
}

void Output::write_record(NetcdfFile& file, const Record& record) {
  const auto write_value = [&](const std::string& name, double value) {
    file.write(name, {{record.number}, {ranks_.is_root() ? 1 : 0}}, &value);
  };
  file.reserve_records(record.number + 1);
  write_value("t", NAN);
  file.sync();
  fields_.write(file, record.number, record.is_snapshot);
  const std::vector<std::string> names = file.variables();
  for (std::size_t n = 0; n < choice_.series.size(); ++n) {
    const std::string& name = choice_.series[n].name;
    if (std::ranges::count(names, name) > 0) write_value(name, record.series.at(n));
  }
  file.sync();
  write_value("t", record.time);
  file.sync();
}

void Output::add(const Record& record) {
  if (file_) {
    write_record(*file_, record);
    const NetcdfFile written(ranks_, path_, NetcdfFile::Mode::read);
    ranks_.all_succeed([&] {
      require(written.dimension("t") > record.number, "cannot write ", path_,
              ": its new number of records has not reached the file");
    });
    return;
  }
  kept_ = write_netcdf_keeping(ranks_, path_, [&](NetcdfFile& file) {
    define_output(file, run_, fields_.grid(), choice_);
    write_record(file, record);
  });
  file_.emplace(ranks_, path_, NetcdfFile::Mode::append);
}

std::function<void()> Output::take_record(double time, bool with_snapshot) {
  if (with_snapshot) fields_.take_snapshot();
  last_time_ = time;
  return [this, record = Record{records_++, time, choice_.series_values(), with_snapshot}] {
    add(record);
  };
}

void Output::close() {
  if (file_) file_->close();
}

}  // namespace squall::detail
