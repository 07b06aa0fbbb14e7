#include <weather/io/checkpoint.hpp>

#include <weather/io/checksum.hpp>
#include <weather/io/field_io.hpp>
#include <weather/io/stored_problem.hpp>

#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/timer/timer.hpp>

#include <fmt/format.h>

#include <array>

namespace squall::weather {
namespace {

constexpr double checkpoint_format = 1;
constexpr std::array<const char*, variables> names{"rho", "rho_u", "rho_w", "rho_theta"};
constexpr std::array<const char*, 3> words_for_bits{"portable", "unknown", "of-platform"};
constexpr std::array<std::pair<const char*, double Totals::*>, 4> stored_totals{
    {{"mass-departure", &Totals::mass_departure},
     {"mass", &Totals::mass},
     {"mini-weather-energy", &Totals::mini_weather_energy},
     {"energy", &Totals::energy}}};

std::string attribute(const NetcdfFile& file, const char* name) {
  return file.text_attribute(NetcdfFile::global, name).value_or("");
}

/// The attribute squall_run, which holds the lineage and the plan as `name=value` lines.
std::string run_lines(const Config& config, const Lineage& lineage) {
  std::string lines =
      fmt::format("bits={}\noutput-every={}\n", words_for_bits[static_cast<int>(lineage.bits)],
                  config.output_every);
  for (const auto& [name, total] : stored_totals)
    lines += fmt::format("{}={}\n", name, lineage.initial.*total);
  return lines + (config.steps ? fmt::format("steps={}\n", *config.steps)
                               : fmt::format("time={}\n", config.time));
}

void parse_run_lines(const std::string& lines, const std::string& path, CheckpointHeader& header) {
  header.plan = Settings({}, stored_settings(lines, path), "");
  const std::string bits =
      header.plan.choice("bits", {words_for_bits.begin(), words_for_bits.end()});
  header.bits = Bits(std::ranges::find(words_for_bits, bits) - words_for_bits.begin());
  Totals initial{};
  for (const auto& [name, total] : stored_totals)
    initial.*total = header.plan.real(name, NAN, -1e300, 1e300);
  header.initial = initial;
}

CheckpointHeader header_of(const NetcdfFile& file, const std::string& path) {
  const auto version = file.number_attribute(NetcdfFile::global, "squall_checkpoint_format");
  require(version.has_value(), path, " is not a checkpoint of squall-weather");
  require(version == checkpoint_format, "the checkpoint ", path, " has format ",
          version.value_or(0), ", but this release reads format ", checkpoint_format);
  const std::string step = attribute(file, "step");
  const std::string run = attribute(file, "squall_run");
  require(
      attribute(file, "header_checksum") == checksum_of(attribute(file, "squall_problem") + step) &&
          attribute(file, "run_checksum") == (run.empty() ? "" : checksum_of(run)),
      "the checkpoint ", path, " is damaged: its header does not match its checksum");

  const auto problem = stored_problem(file.describe(NetcdfFile::global).attributes, path);
  if (!problem) fail("the checkpoint ", path, " is damaged: it has no problem");
  CheckpointHeader header{*problem, parse_integer(step).value_or(0)};
  header.problem.bubbles_wrap = file.number_attribute(NetcdfFile::global, "bubbles_wrap") == 1;
  if (!run.empty()) parse_run_lines(run, path, header);
  return header;
}

/// Checks the state in a file. With `into`, it goes to that solver.
void load_state(NetcdfFile& file, const std::string& path, const Solver& solver, Solver* into) {
  file.require_whole();
  std::uint64_t digest = 0;
  for (int v = 0; v < variables; ++v)
    digest += read_field(file, names[v], solver, Variable(v), into);
  solver.comm().all_succeed([&] {
    require(attribute(file, "checksum") == digest_text(digest), "the checkpoint ", path,
            " is damaged: its data does not match its checksum");
  });
}

}  // namespace

std::string write_checkpoint(const Config& config, const Solver& solver, std::int64_t step,
                             const Lineage& lineage, bool keep_earlier) {
  const ScopedTimer timer("checkpoint");
  const Problem& problem = config.problem;
  const std::string run = run_lines(config, lineage);
  const Fields header{{"squall_checkpoint_format", checkpoint_format},
                      {"step", std::to_string(step)},
                      {"bubbles_wrap", problem.bubbles_wrap},
                      {"header_checksum", checksum_of(problem.identity() + std::to_string(step))},
                      {"squall_run", run},
                      {"run_checksum", checksum_of(run)},
                      {"checksum", digest_text(solver.digest())}};
  const auto fill = [&](NetcdfFile& file) {
    file.add_dimension("z", problem.nz);
    file.add_dimension("x", problem.nx);
    for (const char* const name : names) file.add_variable<double>(name, {"z", "x"});
    set_attributes(file, header);
    store_problem(file, problem);
    for (int v = 0; v < variables; ++v) {
      write_field(file, names[v], solver, [&](Interval rows) {
        return solver.get_rows(Variable(v), Form::conserved, rows);
      });
    }
  };
  const auto verify = [&](NetcdfFile& file) {
    const std::string path = partial_name(config.checkpoint);
    solver.comm().all_succeed([&] { header_of(file, path); });
    load_state(file, path, solver, nullptr);
  };
  if (keep_earlier) return write_netcdf_keeping(solver.comm(), config.checkpoint, fill, verify);
  write_netcdf(solver.comm(), config.checkpoint, fill, verify);
  return "";
}

void require_room_for_checkpoint(const std::string& path, const Problem& problem,
                                 const Communicator& comm) {
  const double bytes =
      8.0 * variables * static_cast<double>(problem.nx) * static_cast<double>(problem.nz);
  const double header_bytes = 4096 + 80 * static_cast<double>(problem.sounding.levels().size());
  comm.all_succeed([&] {
    require_size_allowed("checkpoint", path, bytes + header_bytes);
    if (comm.is_root()) require_space("checkpoint", path, bytes + header_bytes);
  });
}

CheckpointHeader read_checkpoint_header(const std::string& path, const Communicator& comm) {
  comm.on_root([&] { require_readable("checkpoint", path); });
  const NetcdfFile file(comm, path, NetcdfFile::Mode::read);
  CheckpointHeader header;
  comm.all_succeed([&] { header = header_of(file, path); });
  return header;
}

void read_checkpoint_state(const std::string& path, Solver& solver) {
  const ScopedTimer timer("restart");
  NetcdfFile file(solver.comm(), path, NetcdfFile::Mode::read);
  load_state(file, path, solver, &solver);
}

}  // namespace squall::weather
