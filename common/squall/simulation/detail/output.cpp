#include <squall/simulation/detail/output.hpp>

#include <squall/app/report/output.hpp>
#include <squall/simulation/detail/output_layout.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace squall::detail {

Output::Output(const Setup& run, std::string path, OutputChoice choice)
    : run_(run),
      path_(std::move(path)),
      choice_(std::move(choice)),
      start_date_(run.plan.start_date) {
  const Communicator& comm = run.comm();
  if (run.plan.restart.empty() || !comm.any(comm.is_root() && std::filesystem::exists(path_)))
    return;
  NetcdfFile existing(comm, path_, NetcdfFile::Mode::read);
  require_appendable(existing, path_, run, choice_);
  start_date_ = start_date_of(existing).value_or("");
  count_whole_records(existing);
  existing.close();
  if (last_time_ > run.clock->end() + run.clock->slack()) {
    throw SharedError(text("cannot append to ", path_, ": it has reached ", last_time_,
                           " s, past this run's end at ", run.clock->end(),
                           " s; name another output"));
  }
  file_.emplace(comm, path_, NetcdfFile::Mode::append);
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

void Output::write_record(NetcdfFile& file, double time) const {
  const auto write_value = [&](const std::string& name, double value) {
    file.write(name, {{records_}, {run_.comm().is_root() ? 1 : 0}}, &value);
  };
  const std::vector<std::string> names = file.variables();
  const auto has = [&](const VariableInfo& variable) {
    return std::ranges::count(names, variable.name) > 0;
  };
  file.reserve_records(records_ + 1);
  write_value("t", NAN);
  file.sync();
  for (const OutputChoice::Field& field : choice_.fields) {
    if (has(field.info))
      write_field(file, field.info.name, run_.grid(), field.faces, field.source, records_);
  }
  const std::vector<double> values = choice_.series_values();
  for (std::size_t n = 0; n < choice_.series.size(); ++n) {
    if (has(choice_.series[n])) write_value(choice_.series[n].name, values.at(n));
  }
  file.sync();
  write_value("t", time);
  file.sync();
}

void Output::write(double time) {
  if (records_ > 0 && time <= last_time_ + run_.clock->slack()) return;
  const ScopedTimer timer("output");
  const Communicator& comm = run_.comm();
  if (file_) {
    write_record(*file_, time);
    const NetcdfFile written(comm, path_, NetcdfFile::Mode::read);
    comm.all_succeed([&] {
      require(written.dimension("t") > records_, "cannot write ", path_,
              ": its new number of records has not reached the file");
    });
  } else {
    kept_ = write_netcdf_keeping(comm, path_, [&](NetcdfFile& file) {
      define_output(file, run_, choice_);
      write_record(file, time);
    });
    file_.emplace(comm, path_, NetcdfFile::Mode::append);
  }
  last_time_ = time;
  ++records_;
}

void Output::close() {
  if (file_) file_->close();
}

}  // namespace squall::detail
