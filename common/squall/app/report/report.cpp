#include <squall/app/report/report.hpp>

#include <squall/app/detail/json.inl>

#include <fmt/format.h>

namespace squall {
namespace {

using detail::Json, detail::json_text, detail::to_json;

Json object_of(const Fields& fields) {
  Json object = Json::object();
  for (const auto& [name, value] : fields) object[name] = to_json(value);
  return object;
}

Json check_json(const Check& check) {
  const bool skipped = check.state == Check::State::skipped;
  Json object{{"name", check.name},
              {"value", skipped ? Json() : to_json(check.value)},
              {"limit", skipped ? Json() : to_json(check.limit)},
              {"passed", check.state == Check::State::passed}};
  if (check.lower_limit) object["lower_limit"] = to_json(*check.lower_limit);
  if (skipped) object["skipped"] = true;
  if (!check.note.empty()) object["note"] = check.note;
  return object;
}

const char* path_name(HaloPath path) {
  return std::array{"direct", "staged", "none"}[static_cast<int>(path)];
}

const char* transport_name(HaloPath path) { return path == HaloPath::nccl ? "nccl" : "mpi"; }

Json machine_json(const Machine& machine) {
  const DeviceInfo first = machine.ranks.empty() ? DeviceInfo{} : machine.ranks[0];
  Json object{{"hosts", machine.hosts()},
              {"backend", first.backend},
              {"ranks", machine.ranks.size()},
              {"threads", first.threads},
              {"transport", transport_name(machine.halo.path)},
              {"mpi_mode", path_name(machine.halo.path)},
              {"loopback", machine.loops_back},
              {"mpi_mode_reason", machine.halo.reason}};
  object["virtual"] = machine.is_virtual;
  if (machine.busy_cores) object["busy_cores"] = to_json(*machine.busy_cores);
  object.update(object_of(Machine::build()));
  object["library"] = object_of(Machine::library_build());
  object["devices"] = Json::array();
  for (std::size_t rank = 0; rank < machine.ranks.size(); ++rank) {
    const DeviceInfo& info = machine.ranks[rank];
    object["devices"].push_back({{"rank", rank},
                                 {"host", info.host},
                                 {"model", info.model},
                                 {"bus_id", info.bus_id},
                                 {"cores", cores_text(info.cores)}});
    if (info.threads != first.threads) object["devices"].back()["threads"] = info.threads;
    if (!info.instance.empty()) object["devices"].back()["instance"] = info.instance;
  }
  return object;
}

std::string counted(std::size_t count, const char* noun) {
  return text(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace

std::string report_json(const std::string& app, const Result& result,
                        const std::vector<TimerSummary>& timers, const Machine& machine,
                        const std::string& figure_of_merit, const Scaling& scaling) {
  Json report{{"schema", 1},
              {"app", app},
              {"verdict", name_of(result.verdict())},
              {"digest", digest_text(result.digest)},
              {"run", object_of(run_fields(machine.launch, machine.ranks))},
              {"problem", object_of(result.problem)},
              {"metrics", object_of(result.metrics)},
              {"checks", Json::array()},
              {"timers", Json::array()},
              {"machine", machine_json(machine)}};
  if (!result.headline.empty()) {
    report["headline"] = result.headline;
    report["not_judged"] = Json::array();
    for (const auto& [subject, reason] : result.not_judged)
      report["not_judged"].push_back({{"subject", subject}, {"reason", reason}});
  }
  if (!figure_of_merit.empty()) {
    report["figure_of_merit"] = figure_of_merit;
    Json& growth = report["scaling"] = {{"sizes", Json::array()},
                                        {"durations", scaling.durations},
                                        {"by_itself", scaling.by_itself}};
    for (const Size& size : scaling.sizes) growth["sizes"].push_back(size.setting);
    if (result.work) growth["work"] = *result.work;
  }
  for (const Check& check : result.checks) report["checks"].push_back(check_json(check));
  for (const TimerSummary& t : timers) {
    report["timers"].push_back({{"name", t.path.back()},
                                {"path", t.path},
                                {"count", t.count},
                                {"ranks", t.ranks},
                                {"min", t.min},
                                {"mean", t.mean},
                                {"max", t.max},
                                {"spread", t.mean > 0 ? t.deviation / t.mean : 0},
                                {"slowest_rank", t.slowest_rank},
                                {"fastest_rank", t.fastest_rank}});
  }
  for (const auto& [name, items] : result.lists) {
    report[name] = Json::array();
    for (const Fields& item : items) report[name].push_back(object_of(item));
  }
  return json_text(report);
}

std::string valid_utf8(const std::string& words) { return Json::parse(json_text(words)); }

std::string machine_text(const Machine& machine) {
  const DeviceInfo& first = machine.ranks[0];
  return fmt::format("on {} of {} ({}{}), {}, transport {}\nhalos: {}, because {}\n",
                     counted(machine.ranks.size(), "rank"), first.model, first.backend,
                     first.is_gpu ? "" : ", " + counted(first.threads, "thread") + " each",
                     counted(machine.hosts().size(), "host"), transport_name(machine.halo.path),
                     machine.halo.path == HaloPath::staged ? "staged through host memory"
                     : machine.halo.path == HaloPath::nccl ? "in the order of the device's stream"
                     : first.is_gpu                        ? "direct from device buffers"
                                                           : "direct",
                     machine.halo.reason);
}

std::string check_text(const Check& check) {
  if (check.state == Check::State::skipped)
    return fmt::format("  {:<24} skipped: {}\n", check.name, check.note);
  const std::string limit =
      check.lower_limit ? fmt::format("from {:.6g} to {:.6g}", *check.lower_limit, check.limit)
                        : fmt::format("limit {:.3g}", check.limit);
  return fmt::format("  {:<24} {}  {:.6g} ({}){}{}\n", check.name,
                     check.state == Check::State::passed ? "passed" : "FAILED", check.value, limit,
                     check.note.empty() ? "" : ": ", check.note);
}

std::string result_text(const Result& result) {
  std::string lines = "checks\n";
  for (const Check& check : result.checks) lines += check_text(check);
  lines += "metrics\n";
  for (const auto& [name, value] : result.metrics)
    lines += fmt::format("  {:<24} {}\n", name, value_text(value));
  return lines;
}

}  // namespace squall
