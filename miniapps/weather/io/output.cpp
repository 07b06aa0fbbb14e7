#include <weather/io/output.hpp>

#include <weather/io/field_io.hpp>
#include <weather/io/output_layout.hpp>
#include <weather/io/output_variables.hpp>
#include <weather/schedule.hpp>

#include <squall/app/report/output.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace squall::weather {

Output::Output(const Config& config, const Solver& solver) : config_(config), solver_(solver) {
  const Communicator& comm = solver.comm();
  if (config.restart.empty() || !comm.any(comm.is_root() && std::filesystem::exists(config.output)))
    return;
  NetcdfFile existing(comm, config.output, NetcdfFile::Mode::read);
  require_appendable(existing, config, comm);
  count_whole_records(existing);
  existing.close();
  const Schedule schedule(config);
  if (const double end = schedule.time_after(schedule.steps());
      last_time_ > end + 1e-9 * schedule.dt()) {
    throw SharedError(text("cannot append to ", config.output, ": it has reached ", last_time_,
                           " s, past this run's end at ", end, " s; name another output"));
  }
  file_.emplace(comm, config.output, NetcdfFile::Mode::append);
}

void Output::count_whole_records(NetcdfFile& file) {
  std::vector<double> times(file.whole("t").size());
  file.read("t", file.whole("t"), times.data());
  if (!times.empty() && std::isnan(times.back())) times.pop_back();  // It is to be overwritten.
  records_ = std::ssize(times);
  last_time_ = times.empty() ? 0 : times.back();
  if (std::adjacent_find(times.begin(), times.end(), std::not_fn(std::less<>())) != times.end()) {
    throw SharedError(
        text("cannot append to ", config_.output, ": its records are not in the order of time"));
  }
}

void Output::write_record(NetcdfFile& file, double time) const {
  const auto write_value = [&](const char* name, double value) {
    file.write(name, {{records_}, {solver_.comm().is_root() ? 1 : 0}}, &value);
  };
  const std::vector<std::string> names = file.variables();
  const auto has = [&](const Description& variable) {
    return std::ranges::count(names, variable.name) > 0;
  };
  file.reserve_records(records_ + 1);
  write_value("t", NAN);
  file.sync();
  for (int v = 0; v < variables; ++v) {
    const auto source = [&](Interval rows) {
      return solver_.get_rows(Variable(v), Form::primitive, rows);
    };
    write_field(file, output_fields[v].name, solver_, source, records_);
  }
  if (has(pressure_field)) {
    const auto source = [&](Interval rows) { return solver_.get_pressure_rows(rows); };
    write_field(file, pressure_field.name, solver_, source, records_);
  }
  const auto values = series_values(solver_);
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (has(output_series[n])) write_value(output_series[n].name, values[n]);
  }
  file.sync();
  write_value("t", time);
  file.sync();
}

void Output::write(double time) {
  if (records_ > 0 && time <= last_time_ + 1e-9 * solver_.problem().dt()) return;
  const ScopedTimer timer("output");
  const Communicator& comm = solver_.comm();
  if (file_) {
    write_record(*file_, time);
    const NetcdfFile written(comm, config_.output, NetcdfFile::Mode::read);
    comm.all_succeed([&] {
      require(written.dimension("t") > records_, "cannot write ", config_.output,
              ": its new number of records has not reached the file");
    });
  } else {
    kept_ = write_netcdf_keeping(comm, config_.output, [&](NetcdfFile& file) {
      define_output(file, config_, comm);
      write_record(file, time);
    });
    file_.emplace(comm, config_.output, NetcdfFile::Mode::append);
  }
  last_time_ = time;
  ++records_;
}

void Output::close() {
  if (file_) file_->close();
}

}  // namespace squall::weather
