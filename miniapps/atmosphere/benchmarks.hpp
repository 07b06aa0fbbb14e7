#pragma once

// The published values that weather and storm share. docs/accuracy.md has their sources.

#include <squall/comm/communicator.hpp>
#include <squall/simulation/published.hpp>

#include <array>

namespace squall::atmosphere {

/// The density current of Straka et al. (1993) at 900 s.
inline constexpr std::array<PublishedValue, 2> straka{
    {{"front_metres", 15537, 250}, {"theta_min", -9.77, 0.3}}};

/// The dry thermal of Bryan and Fritsch (2002) at 1000 s.
inline constexpr std::array<PublishedValue, 2> bryan_fritsch{
    {{"w_min", -8.58, 0.75}, {"w_max", 14.54, 0.75}}};

/// Collective. How far beyond the middle of the domain theta' last crosses -1 K along the ground.
/// The ground has `cells` cells. `own` holds theta' in this rank's, from the cell `first` on.
inline double front_metres(const Communicator& comm, const std::vector<double>& own,
                           std::int64_t first, std::int64_t cells, double length) {
  std::vector<double> row(cells);
  std::ranges::copy(own, row.begin() + first);
  comm.sum_each(row);
  for (auto i = cells - 2; i >= 0; --i) {
    if (row[i] > -1 || row[i + 1] <= -1) continue;
    const double place = static_cast<double>(i) + 0.5 + (-1 - row[i]) / (row[i + 1] - row[i]);
    return place * (length / static_cast<double>(cells)) - length / 2;
  }
  return 0;
}

}  // namespace squall::atmosphere
