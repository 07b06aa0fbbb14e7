#include <accept/contract/baseline.hpp>

#include <accept/contract/evidence.hpp>

#include <squall/app/report/report.hpp>
#include <squall/io/files.hpp>
#include <squall/math/median.hpp>
#include <squall/runtime/error.hpp>

#include <nlohmann/json.hpp>

namespace squall::accept {
namespace {

constexpr std::array shared_parts{"links", "collectives", "storage"};

double gap_of(const Quantity& quantity, const Floors& floors) {
  if (quantity.rule == "ceiling") return floors.unlike;
  const bool crosses_network =
      quantity.part == "links" && quantity.name.find("within_host") == std::string::npos;
  if (crosses_network || (floors.link_given && quantity.part != "storage")) return floors.link;
  return std::max(floors.device, 0.5);
}

/// Calls `read(json)`, and names the file in any error of its form.
template <class Read> Contract with_baseline(const std::string& path, const Read& read) try {
  const nlohmann::json file = nlohmann::json::parse(read_text("baseline", path, 1 << 20));
  require(file.contains("squall_baseline_format"), path,
          " is not a baseline; --save-baseline writes one");
  require(file.at("squall_baseline_format") == 1, "the baseline ", path,
          " is of a later format than this release reads");
  return read(file);
} catch (const nlohmann::json::exception& error) {
  fail("the baseline ", path, " is damaged: ", error.what());
}

class BaselineReader {
public:
  BaselineReader(std::string path, const nlohmann::json& file)
      : path_(std::move(path)), file_(file) {}

  Contract read(const Plan& plan, const Floors& floors, const std::vector<std::string>& kinds) {
    require(file_.at("plan") == plan.name, "the baseline ", path_,
            " is of another problem: ", file_.at("plan").get<std::string>(), ", not ", plan.name);
    for (const std::string& kind : kinds) add_kind(kind, plan, floors);
    for (const char* const part : shared_parts) add_part(part, floors);
    return baseline_;
  }

private:
  void add_kind(const std::string& kind, const Plan& plan, const Floors& floors) {
    require(file_.at("devices").contains(kind), "the baseline ", path_,
            " is of other hardware: it has no ", kind);
    const nlohmann::json& rates = file_.at("devices").at(kind);
    bool any = false;
    for (const Workload& workload : workloads(plan)) {
      const Quantity quantity = quantity_of(workload.rate_name);
      if (rates.contains(quantity.name)) {
        any = true;
        add(quantity, rates, std::max(floors.*workload.floor, floors.baseline), {},
            baseline_.kinds.size());
      } else {
        baseline_.omissions.emplace_back(text("baseline_", workload.name),
                                         "the baseline has no " + quantity.words);
      }
    }
    require(any, "the baseline ", path_, " is damaged: it has no rate of ", kind);
    baseline_.kinds.push_back({kind});
  }

  /// These rates depend on how many ranks take part, so they hold only for a job of the same shape.
  void add_part(const std::string& part, const Floors& floors) {
    if (!file_.contains(part))
      baseline_.omissions.emplace_back("baseline_" + part, "the baseline has no " + part);
    for (const Quantity& quantity : quantities()) {
      if (quantity.part != part || !file_.contains(part) || !file_.at(part).contains(quantity.name))
        continue;
      Fields conditions{{"ranks_per_node", file_.at("ranks_per_node").get<double>()}};
      if (quantity.of_job)
        conditions = {{"ranks", file_.at("ranks").get<double>()},
                      {"nodes", file_.at("nodes").get<double>()}};
      if (part == "storage")
        conditions.emplace_back("work_mount", file_.at("work_mount").get<std::string>());
      add(quantity, file_.at(part), gap_of(quantity, floors), conditions, {});
    }
  }

  void add(const Quantity& quantity, const nlohmann::json& rates, double gap,
           const Fields& conditions, std::optional<std::size_t> kind) {
    const double usual = rates.at(quantity.name).get<double>() / quantity.scale;
    require(usual > 0, "the baseline ", path_, " is damaged: ", quantity.name, " is not positive");
    if (gap >= 1) {
      baseline_.omissions.emplace_back(
          "baseline_" + quantity.part,
          "the tolerance or the shared cores excuse any " + quantity.words);
      return;
    }
    const double limit = quantity.rule == "ceiling" ? usual / (1 - gap) : usual * (1 - gap);
    baseline_.clauses.push_back(
        {quantity, "baseline." + (quantity.key.empty() ? quantity.name : quantity.key), limit,
         conditions, kind, gap});
  }

  std::string path_;
  const nlohmann::json& file_;
  Contract baseline_{.is_baseline = true};
};

}  // namespace

std::string baseline_json(const Findings& findings, const Plan& plan) {
  nlohmann::json file{{"squall_baseline_format", 1}, {"plan", plan.name}};
  for (const auto& [kind, ranks] : group_by_kind(findings.devices)) {
    for (const Rate& rate : findings.device_rates) {
      std::vector<double> values;
      for (const int rank : ranks) values.push_back(rate.by_rank[rank]);
      file["devices"][kind][rate.name] = median(values);
    }
  }
  Evidence evidence(findings);
  const auto median_of = [&](const std::string& name) {
    std::vector<double> values;
    for (const std::optional<Value>& value : evidence.of(name)) {
      if (value) values.push_back(number_of(*value).value_or(0));
    }
    return median(values);
  };
  for (const char* const name : {"ranks", "nodes", "ranks_per_node"})
    file[name] = static_cast<std::int64_t>(median_of(name));
  for (const Quantity& quantity : quantities()) {
    if (std::ranges::count(shared_parts, quantity.part) > 0 && median_of(quantity.name) > 0)
      file[quantity.part][quantity.name] = median_of(quantity.name);
  }
  file["work_mount"] = valid_utf8(text_in(findings.inventory.at(0), "work_mount"));
  return file.dump(2) + '\n';
}

Contract read_baseline(const std::string& path, const Plan& plan, const Floors& floors,
                       const std::vector<DeviceInfo>& devices) {
  std::vector<std::string> kinds;
  for (const auto& [kind, ranks] : group_by_kind(devices)) kinds.push_back(kind);
  return with_baseline(path, [&](const nlohmann::json& file) {
    return BaselineReader(path, file).read(plan, floors, kinds);
  });
}

void check_baseline(const std::string& path, const std::string& level) {
  with_baseline(path, [&](const nlohmann::json& file) {
    const bool gpu = file.at("plan").get<std::string>().find("-gpu-") != std::string::npos;
    std::vector<std::string> kinds;
    for (const auto& entry : file.at("devices").items()) kinds.push_back(entry.key());
    return BaselineReader(path, file)
        .read(make_plan(level, gpu), choose_floors({}, {}, gpu, /*crowded=*/false), kinds);
  });
}

}  // namespace squall::accept
