#include <accept/baseline.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <nlohmann/json.hpp>

namespace squall::accept {

Baseline baseline_of(const Findings& findings) {
  Baseline baseline;
  for (const auto& [kind, ranks] : group_by_kind(findings.devices)) {
    for (int m = 0; m < workloads; ++m) {
      std::vector<double> values;
      for (const int rank : ranks) values.push_back(findings.rates[rank][m]);
      baseline[kind][m] = median(values);
    }
  }
  return baseline;
}

std::string baseline_json(const Baseline& baseline, const std::string& plan) {
  nlohmann::json file{{"squall_baseline_format", 1}, {"plan", plan}};
  for (const auto& [kind, rates] : baseline) {
    for (int m = 0; m < workloads; ++m) file["devices"][kind][metric_names[m]] = rates[m];
  }
  return file.dump(2) + '\n';
}

Baseline read_baseline(const std::string& path, const std::string& plan,
                       const std::vector<DeviceInfo>& devices) try {
  const auto file = nlohmann::json::parse(read_text("baseline", path, 1 << 20));
  require(file.contains("squall_baseline_format"), path,
          " is not a baseline; --save-baseline writes one");
  require(file.at("squall_baseline_format") == 1, "the baseline ", path,
          " is of a later format than this release reads");
  require(file.at("plan") == plan, "the baseline ", path,
          " is of another problem: ", file.at("plan").get<std::string>(), ", not ", plan);
  Baseline baseline;
  for (const auto& [kind, ranks] : group_by_kind(devices)) {
    require(file.at("devices").contains(kind), "the baseline ", path,
            " is of other hardware: it has no ", kind);
    for (int m = 0; m < workloads; ++m) {
      baseline[kind][m] = file.at("devices").at(kind).at(metric_names[m]).get<double>();
      require(baseline[kind][m] > 0, "the baseline ", path, " is damaged: ", metric_names[m],
              " is not positive");
    }
  }
  return baseline;
} catch (const nlohmann::json::exception& error) {
  fail("the baseline ", path, " is damaged: ", error.what());
}

}  // namespace squall::accept
