#include <weather/io/checkpoint.hpp>

#include <weather/io/field_io.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/timer/timer.hpp>

#include <array>

namespace squall::weather {
namespace {

constexpr double checkpoint_format = 1;
constexpr std::array<const char*, variables> names{"rho", "rho_u", "rho_w", "rho_theta"};

/// The 64-bit FNV-1a hash of the problem and the step.
std::string header_checksum(const std::string& problem, const std::string& step) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : problem + step) hash = (hash ^ byte) * 0x100000001B3U;
  return digest_text(hash);
}

std::string attribute(const NetcdfFile& file, const char* name) {
  return file.text_attribute(NetcdfFile::global, name).value_or("");
}

/// Checks the whole file and returns its step. With `into`, the state goes to that solver.
std::int64_t load(NetcdfFile& file, const std::string& path, const Solver& solver, Solver* into) {
  const Problem& problem = solver.problem();
  const std::string step = attribute(file, "step");
  solver.comm().all_succeed([&] {
    const auto version = file.number_attribute(NetcdfFile::global, "squall_checkpoint_format");
    require(version.has_value(), path, " is not a checkpoint of squall-weather");
    require(version == checkpoint_format, "the checkpoint ", path, " has format ",
            version.value_or(0), ", but this release reads format ", checkpoint_format);
    const std::string stored = attribute(file, "squall_problem");
    require(attribute(file, "header_checksum") == header_checksum(stored, step), "the checkpoint ",
            path, " is damaged: its header does not match its checksum");
    const std::string difference = problem.difference_from(stored);
    require(difference.empty(), "the checkpoint ", path,
            " is of another grid or problem: ", difference);
  });
  file.require_whole();

  std::uint64_t digest = 0;
  for (int v = 0; v < variables; ++v)
    digest += read_field(file, names[v], solver, Variable(v), into);
  solver.comm().all_succeed([&] {
    require(attribute(file, "checksum") == digest_text(digest), "the checkpoint ", path,
            " is damaged: its data does not match its checksum");
  });
  return parse_integer(step).value_or(0);
}

}  // namespace

void write_checkpoint(const std::string& path, const Solver& solver, std::int64_t step) {
  const ScopedTimer timer("checkpoint");
  const Problem& problem = solver.problem();
  const std::uint64_t digest = solver.digest();
  const auto fill = [&](NetcdfFile& file) {
    file.add_dimension("z", problem.nz);
    file.add_dimension("x", problem.nx);
    for (const char* const name : names) file.add_variable<double>(name, {"z", "x"});
    set_attributes(file,
                   {{"squall_checkpoint_format", checkpoint_format},
                    {"squall_problem", problem.identity()},
                    {"step", std::to_string(step)},
                    {"bubbles_wrap", problem.bubbles_wrap},
                    {"header_checksum", header_checksum(problem.identity(), std::to_string(step))},
                    {"checksum", digest_text(digest)}});
    for (int v = 0; v < variables; ++v)
      write_field(file, names[v], solver, Variable(v), Form::conserved);
  };
  write_netcdf(solver.comm(), path, fill,
               [&](NetcdfFile& file) { load(file, partial_name(path), solver, nullptr); });
}

void require_room_for_checkpoint(const std::string& path, const Problem& problem,
                                 const Communicator& comm) {
  const double bytes =
      8.0 * variables * static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
  constexpr double header_bytes = 4096;
  comm.all_succeed([&] {
    require_size_allowed("checkpoint", path, bytes + header_bytes);
    if (comm.is_root()) require_space("checkpoint", path, bytes + header_bytes);
  });
}

bool bubbles_wrap_in(const std::string& path, const Communicator& comm) {
  comm.on_root([&] { require_readable("checkpoint", path); });
  const NetcdfFile file(comm, path, NetcdfFile::Mode::read);
  return file.number_attribute(NetcdfFile::global, "bubbles_wrap") == 1;
}

std::int64_t read_checkpoint(const std::string& path, Solver& solver) {
  const ScopedTimer timer("restart");
  solver.comm().on_root([&] { require_readable("checkpoint", path); });
  NetcdfFile file(solver.comm(), path, NetcdfFile::Mode::read);
  return load(file, path, solver, &solver);
}

}  // namespace squall::weather
