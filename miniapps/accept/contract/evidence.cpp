#include <accept/contract/evidence.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

namespace squall::accept {

const Evidence::Column& Evidence::of(const std::string& name) {
  if (!columns_.contains(name)) columns_[name] = collect(name);
  return columns_[name];
}

Evidence::Column Evidence::collect(const std::string& name) const {
  const std::vector<DeviceInfo>& devices = findings_.devices;
  Column column(devices.size());
  for (const Rates* const rates : {&findings_.device_rates, &findings_.link_rates}) {
    const auto rate = std::ranges::find(*rates, name, &Rate::name);
    if (rate == rates->end()) continue;
    for (std::size_t rank = 0; rank < devices.size(); ++rank) {
      const bool has_no_such_link = rates == &findings_.link_rates && rate->by_rank[rank] == 0;
      if (!has_no_such_link) column[rank] = rate->by_rank[rank];
    }
    return column;
  }
  const Fields size{{"ranks", std::int64_t{std::ssize(devices)}},
                    {"nodes", std::int64_t{std::ssize(findings_.inventory)}}};
  for (const Fields* const fields : {&size, &findings_.problem, &findings_.metrics}) {
    if (const auto value = field(*fields, name)) return {devices.size(), value};
  }
  std::map<Value, std::optional<Value>> by_host;
  for (const Fields& row : findings_.inventory) by_host[row.at(0).second] = field(row, name);
  for (std::size_t rank = 0; rank < devices.size(); ++rank)
    column[rank] = by_host[devices[rank].host];
  for (const Fields& row : findings_.counters) {
    if (const auto value = field(row, name))
      column[std::get<std::int64_t>(row.at(0).second)] = value;
  }
  return column;
}

std::optional<std::size_t> Evidence::kind_of_rank(const Contract& contract, int rank) {
  const DeviceInfo& device = findings_.devices[rank];
  if (contract.is_baseline)
    return std::ranges::find(contract.kinds, kind_of(device), &NodeKind::name) -
           contract.kinds.begin();

  // A node that has lost a part must stay in its kind, and not pass as a lesser one. So the name,
  // the GPU and the processor decide, and then the nearest amounts.
  using Distance = std::tuple<bool, bool, bool, double>;
  std::optional<std::pair<Distance, std::size_t>> nearest;
  for (std::size_t kind = 0; kind < contract.kinds.size(); ++kind) {
    const std::vector<std::string>& hosts = contract.kinds[kind].hosts;
    const auto names_it = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), device.host.c_str(), FNM_CASEFOLD) == 0 ||
             fnmatch((pattern + ".*").c_str(), device.host.c_str(), FNM_CASEFOLD) == 0;
    };
    if (!hosts.empty() && std::ranges::none_of(hosts, names_it)) continue;
    bool wants_gpu = false, other_gpu = false, other_processor = false;
    double apart = 0;
    for (const Clause& clause : contract.clauses) {
      const std::string& name = clause.quantity.name;
      if (clause.kind != kind || clause.quantity.part != "contents") continue;
      const std::optional<Value>& value = of(name)[rank];
      wants_gpu = wants_gpu || name.starts_with("gpu");
      if (name == "gpu") other_gpu = !value || !keeps(clause, *value);
      if (name == "processor") other_processor = !value || !keeps(clause, *value);
      if (const double amount = value ? number_of(*value).value_or(0) : 0; amount > 0)
        apart +=
            std::abs(std::log(amount / clause.quantity.scale / std::get<double>(clause.limit)));
    }
    const std::pair candidate{
        Distance{hosts.empty(), other_gpu || wants_gpu != device.is_gpu, other_processor, apart},
        kind};
    if (!nearest || candidate < *nearest) nearest = candidate;
  }
  return nearest ? std::optional(nearest->second) : std::nullopt;
}

bool keeps(const Clause& clause, const Value& value) {
  const Quantity& quantity = clause.quantity;
  if (quantity.rule == "words")
    return spaced_words(value_text(value)).find(spaced_words(value_text(clause.limit))) !=
           std::string::npos;
  const double amount = number_of(value).value_or(NAN) / quantity.scale;
  const double limit = std::get<double>(clause.limit);
  return quantity.rule == "ceiling" ? amount <= limit : amount >= limit;
}

}  // namespace squall::accept
