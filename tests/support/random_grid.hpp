#pragma once

#include <squall/comm/gpu_aware.hpp>
#include <squall/grid/grid.hpp>

#include <support/testing.hpp>

#include <random>

namespace squall::test {

/// The same on every rank. Many have blocks as thin as their ghosts, or an axis that is thinner.
inline Grid random_grid(int dimensions, std::mt19937& random) {
  for (;;) {
    std::vector<GridAxis> axes;
    for (int d = 0; d < dimensions; ++d) {
      const auto ghosts = static_cast<int>(random() % 4);
      const auto cells = static_cast<std::int64_t>(1 + random() % 9);
      axes.push_back(
          {random() % 2 == 0 ? std::max(ghosts, 1) * (1 + cells % world().size()) : cells,
           random() % 2 == 0 ? Boundary::periodic : Boundary::closed, ghosts, random() % 5 == 0});
    }
    const HaloPath best = choose_halo_path(world(), GpuAwareMode::automatic).path;
    try {
      const Communicator comm = world().with_halo_path(random() % 2 == 0 ? best : HaloPath::staged);
      return {comm.with_loopback(random() % 3 == 0), axes};
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("is too small for"));
    }
  }
}

}  // namespace squall::test
