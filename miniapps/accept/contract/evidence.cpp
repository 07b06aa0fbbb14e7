#include <accept/contract/evidence.hpp>

#include <algorithm>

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
  for (std::size_t rank = 0; rank < devices.size(); ++rank) {
    column[rank] = by_host[devices[rank].host];
    // The inventory has the models of all the host's GPUs in one text.
    if (name == "gpu" && devices[rank].is_gpu) column[rank] = devices[rank].model;
  }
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
  if (names_.empty()) {
    for (const Node& node : findings_.nodes()) names_[node.host] = node.name;
  }
  return kind_of_node(contract, {device.host, names_[device.host]}, facts_of(rank));
}

}  // namespace squall::accept
