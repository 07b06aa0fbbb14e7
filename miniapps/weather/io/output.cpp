#include <weather/io/output.hpp>

#include <weather/io/field_io.hpp>

#include <squall/app/report/machine.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/timer/timer.hpp>

#include <array>
#include <cmath>
#include <filesystem>

namespace squall::weather {
namespace {

constexpr double output_format = 1;

struct Description {
  const char* name;
  const char* units;
  const char* long_name;
};

constexpr std::array<Description, variables> fields{
    {{"dens", "kg m-3", "density departure"},
     {"uwnd", "m s-1", "horizontal wind"},
     {"wwnd", "m s-1", "vertical wind"},
     {"theta", "K", "potential temperature departure"}}};

void define(NetcdfFile& file, const Description& variable,
            const std::vector<std::string>& dimensions) {
  file.add_variable<double>(variable.name, dimensions);
  file.set_attribute(variable.name, "units", variable.units);
  file.set_attribute(variable.name, "long_name", variable.long_name);
}

void write_centres(NetcdfFile& file, const std::string& name, std::int64_t count, double spacing) {
  std::vector<double> centres(count);
  for (std::int64_t n = 0; n < count; ++n) centres[n] = (static_cast<double>(n) + 0.5) * spacing;
  file.write(name, {{0}, {count}}, centres.data());
}

double record_bytes(const Problem& problem) {
  return 8.0 * variables * static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
}

}  // namespace

Output::Output(const std::string& path, const Solver& solver, const std::string& kernels,
               bool resume)
    : path_(path), solver_(solver) {
  const Communicator& comm = solver.comm();
  const bool exists = comm.any(comm.is_root() && std::filesystem::exists(path));
  if (!resume || !exists) create(kernels);
  file_.emplace(comm, path, NetcdfFile::Mode::append);
  comm.all_succeed([&] {
    const auto stored = file_->text_attribute(NetcdfFile::global, "squall_problem");
    require(stored && file_->number_attribute(NetcdfFile::global, "squall_output_format") ==
                          output_format,
            "cannot append to ", path,
            ": it is not an output file of this version of squall-weather");
    const std::string difference = solver.problem().difference_from(*stored);
    require(difference.empty(), "cannot append to ", path, ": ", difference);
  });
  find_last_whole_record();
}

void Output::create(const std::string& kernels) {
  const Problem& problem = solver_.problem();
  const Communicator& comm = solver_.comm();
  comm.on_root([&] { require_space("output", path_, record_bytes(problem)); });
  write_netcdf(comm, path_, [&](NetcdfFile& file) {
    file.add_dimension("t", NetcdfFile::unlimited);
    file.add_dimension("z", problem.nz);
    file.add_dimension("x", problem.nx);
    define(file, {"x", "m", "distance"}, {"x"});
    define(file, {"z", "m", "height"}, {"z"});
    for (const Description& field : fields) define(file, field, {"t", "z", "x"});
    define(file, {"t", "s", "time"}, {"t"});  // Last in a record, so writing it extends the file.

    file.set_attribute(NetcdfFile::global, "source", "squall-weather " + version_text());
    file.set_attribute(NetcdfFile::global, "squall_output_format", output_format);
    file.set_attribute(NetcdfFile::global, "squall_problem", problem.identity());
    file.set_attribute(NetcdfFile::global, "kernels", kernels);
    file.set_attribute(NetcdfFile::global, "dt", problem.dt());
    set_attributes(file, problem.fields());
    write_centres(file, "x", comm.is_root() ? problem.nx : 0, problem.dx());
    write_centres(file, "z", comm.is_root() ? problem.nz : 0, problem.dz());
  });
}

void Output::find_last_whole_record() {
  std::vector<double> times(file_->whole("t").size());
  file_->read("t", file_->whole("t"), times.data());
  for (const double time : times) {
    if (std::isnan(time) || (records_ > 0 && time <= last_time_)) break;
    last_time_ = time;
    ++records_;
  }
}

void Output::write_time(double time) {
  file_->write("t", {{records_}, {solver_.comm().is_root() ? 1 : 0}}, &time);
  file_->sync();
}

void Output::write(double time) {
  if (records_ > 0 && time <= last_time_ + 1e-9 * solver_.problem().dt()) return;
  const ScopedTimer timer("output");
  solver_.comm().on_root([&] {
    if (records_ < file_->dimension("t")) return;  // It replaces a partial record.
    constexpr std::int64_t time_and_alignment = 4096;
    reserve_space("output", path_,
                  file_->declared_bytes() + time_and_alignment +
                      static_cast<std::int64_t>(record_bytes(solver_.problem())));
  });
  write_time(NAN);
  file_->require_whole();
  for (int v = 0; v < variables; ++v)
    write_field(*file_, fields[v].name, solver_, Variable(v), Form::primitive, records_);
  file_->sync();
  write_time(time);
  last_time_ = time;
  ++records_;
}

}  // namespace squall::weather
