#include <accept/judging/baseline.hpp>

#include <squall/io/detail/files.hpp>
#include <squall/math/detail/median.hpp>
#include <squall/runtime/error.hpp>

#include <nlohmann/json.hpp>

namespace squall::accept {

Baseline baseline_of(const Findings& findings) {
  Baseline baseline;
  for (const auto& [kind, ranks] : group_by_kind(findings.devices)) {
    for (const Rate& rate : findings.device_rates) {
      std::vector<double> values;
      for (const int rank : ranks) values.push_back(rate.by_rank[rank]);
      baseline[kind][rate.name] = median(values);
    }
  }
  return baseline;
}

std::string baseline_json(const Baseline& baseline, const std::string& plan) {
  const nlohmann::json file{{"squall_baseline_format", 1}, {"plan", plan}, {"devices", baseline}};
  return file.dump(2) + '\n';
}

Baseline read_baseline(const std::string& path, const std::string& plan,
                       const std::vector<std::string>& rate_names,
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
    for (const std::string& name : rate_names) {
      if (!file.at("devices").at(kind).contains(name)) continue;
      baseline[kind][name] = file.at("devices").at(kind).at(name).get<double>();
      require(baseline[kind][name] > 0, "the baseline ", path, " is damaged: ", name,
              " is not positive");
    }
    require(baseline.contains(kind), "the baseline ", path, " is damaged: it has no rate of ",
            kind);
  }
  return baseline;
} catch (const nlohmann::json::exception& error) {
  fail("the baseline ", path, " is damaged: ", error.what());
}

bool has_rate(const Baseline& baseline, const std::string& rate) {
  return !baseline.empty() && std::all_of(baseline.begin(), baseline.end(), [&](const auto& kind) {
    return kind.second.contains(rate);
  });
}

std::vector<Outlier> below_baseline(const Baseline& baseline, const Groups& kinds, const Rate& rate,
                                    double gap) {
  std::vector<Outlier> slow;
  for (const auto& [kind, ranks] : kinds) {
    const double expected = baseline.at(kind).at(rate.name);
    for (const int rank : ranks) {
      const double share = rate.by_rank[rank] / expected;
      if (!(share >= 1 - gap)) slow.push_back({rank, share});
    }
  }
  return slow;
}

}  // namespace squall::accept
