#pragma once

// Made-up machines for the tests of squall-accept's judgement.

#include <accept/findings.hpp>

#include <support/testing.hpp>

namespace squall::test {

using namespace accept;
using testing::Field;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

inline DeviceInfo device(const std::string& host, const std::string& bus, std::vector<int> cores,
                         int threads = 1) {
  return {"any", "model", bus, host, std::move(cores), threads, !bus.empty()};
}

/// Hosts called node0, node1 and so on, with a GPU for each rank.
inline std::vector<DeviceInfo> fleet_of(int hosts, int ranks_each) {
  std::vector<DeviceInfo> devices;
  devices.reserve(static_cast<std::size_t>(hosts) * ranks_each);
  for (int rank = 0; rank < hosts * ranks_each; ++rank) {
    devices.push_back(device("node" + std::to_string(rank / ranks_each),
                             std::to_string(rank % ranks_each), {rank % ranks_each}));
  }
  return devices;
}

/// Who is blamed, in short: "1 3" for two suspects, "?2-3" for a doubt, and "?" for one on all.
inline std::string who(const Blame& blame) {
  std::string words;
  for (const auto& [rank, reason] : blame.suspects) words += text(' ', rank);
  for (const Doubt& doubt : blame.doubts) {
    words += " ?";
    for (const int rank : doubt.ranks) words += text(words.ends_with('?') ? "" : "-", rank);
  }
  return words.empty() ? "" : words.substr(1);
}

}  // namespace squall::test
