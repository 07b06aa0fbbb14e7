#include <squall/simulation/checkpoint.hpp>

#include <squall/app/report/output.hpp>
#include <squall/io/files.hpp>
#include <squall/io/variable_reader.hpp>
#include <squall/simulation/detail/checkpoint_file.hpp>
#include <squall/simulation/identity.hpp>

namespace squall {
namespace {

constexpr double checkpoint_format = 1;

using Attributes = std::map<std::string, Attribute>;

CheckpointHeader header_of(const Attributes& attributes, const std::string& path,
                           const std::string& app) {
  const auto given = [&](const char* name) {
    return attributes.contains(name) ? attributes.at(name) : Attribute();
  };
  const std::vector<double> version = given("squall_checkpoint_format").numbers;
  require(version.size() == 1 &&
              (!attributes.contains("squall_app") || given("squall_app").words == app),
          path, " is not a checkpoint of squall-", app);
  require(version[0] == checkpoint_format, "the checkpoint ", path, " has format ", version[0],
          ", but this release reads format ", checkpoint_format);
  const std::string identity = given("squall_problem").words;
  const std::string step = given("step").words;
  const std::string run = given("squall_run").words;
  require(given("header_checksum").words == checksum_of(identity + step) &&
              given("run_checksum").words == (run.empty() ? "" : checksum_of(run)),
          "the checkpoint ", path, " is damaged: its header does not match its checksum");
  const Settings settings({}, settings_of_identity(run, path), "");
  return {identity, parse_integer(step).value_or(0), settings, settings.real("dt", 0, 0, 1e300),
          attributes};
}

/// What a restart inherits.
Fields plan_to_carry(const RunPlan& plan, const std::string& start_date) {
  Fields all{{"output-every", plan.output_every},
             {"checkpoint-every", plan.checkpoint_every},
             {"kernels", plan.kernels}};
  if (plan.series_every > 0) all.emplace_back("series-every", plan.series_every);
  if (!plan.variables.empty()) all.emplace_back("variables", comma_list(plan.variables));
  if (plan.output_is_single) all.emplace_back("output-precision", "single");
  if (!start_date.empty()) all.emplace_back("start-date", start_date);
  plan.steps ? all.emplace_back("steps", *plan.steps) : all.emplace_back("time", plan.time);
  return all;
}

/// The text attributes of a checkpoint of the run as it stands.
Fields attributes_of(const detail::Setup& run, const std::string& start_date) {
  detail::Clock& clock = *run.clock;
  const std::int64_t step = clock.step();
  Fields plan = run.carried;
  std::ranges::copy(clock.to_carry(), std::back_inserter(plan));
  std::ranges::copy(plan_to_carry(run.plan, start_date), std::back_inserter(plan));
  const double recorded = std::max(
      run.earliest_record, clock.next() == detail::Clock::Step::shortened ? clock.end() : 0);
  if (recorded > clock.time()) plan.emplace_back("earliest-record", recorded);
  const std::string identity = identity_of(run.problem);
  Fields all{{"squall_checkpoint_format", checkpoint_format},
             {"squall_app", run.simulation.app},
             {"squall_problem", identity},
             {"step", std::to_string(step)},
             {"header_checksum", checksum_of(identity + std::to_string(step))},
             {"squall_run", identity_of(plan)},
             {"run_checksum", checksum_of(identity_of(plan))}};
  const Fields& further = run.simulation.hooks.attributes;
  all.insert(all.end(), further.begin(), further.end());
  return all;
}

}  // namespace

CheckpointHeader read_checkpoint_header(const std::string& path, const std::string& app,
                                        const Communicator& comm) {
  comm.on_root([&] { require_readable("checkpoint", path); });
  const Attributes attributes = contents_of(comm, path).attributes;
  CheckpointHeader header;
  comm.all_succeed([&] { header = header_of(attributes, path, app); });
  return header;
}

Fields detail::checkpoint_header(const Setup& run, const StoredState& state,
                                 const std::string& start_date) {
  Fields header = attributes_of(run, start_date);
  std::ranges::copy(state.checksums(), std::back_inserter(header));
  return header;
}

std::string detail::write_checkpoint(const Setup& run, const Communicator& ranks,
                                     const Fields& header, StoredState& state, bool from_snapshot,
                                     bool keep_earlier) {
  const Simulation& simulation = run.simulation;
  const std::string& path = run.plan.checkpoint;
  bool is_checked = false;
  const auto fill = [&](NetcdfFile& file) {
    file.trust_writes();  // All of it is read back at once, while the disk is still busy.
    state.define(file);
    set_attributes(file, header);
    state.write(file, from_snapshot);
    is_checked = state.matches_checksums(file);
  };
  // One host need not see what another has written until the file has been closed.
  const auto verify = [&](NetcdfFile& file) {
    ranks.all_succeed([&] {
      header_of(file.describe(NetcdfFile::global).attributes, partial_name(path), simulation.app);
    });
    if (is_checked || state.matches_checksums(file)) return;
    throw SharedError(
        text("cannot write ", path,
             ": not all of it has reached the file; the disk or the quota may be full"));
  };
  if (keep_earlier) return write_netcdf_keeping(ranks, path, fill, verify);
  write_netcdf(ranks, path, fill, verify);
  return "";
}

void detail::require_room_for_checkpoint(const Setup& run, const StoredState& state) {
  double bytes = state.file_bytes() + 4096;
  for (const auto& [name, value] : attributes_of(run, run.plan.start_date))
    bytes += static_cast<double>(value_text(value).size());
  run.comm().all_succeed([&] {
    require_size_allowed("checkpoint", run.plan.checkpoint, bytes);
    if (run.comm().is_root()) require_space("checkpoint", run.plan.checkpoint, bytes);
  });
}

}  // namespace squall
