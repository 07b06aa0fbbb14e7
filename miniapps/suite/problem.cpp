#include <suite/problem.hpp>

#include <squall/comm/decomposition.hpp>

namespace squall::suite {

std::array<std::int64_t, 3> blocks_for(int ranks, int dimensions) {
  const std::vector<AxisSplit> splits =
      decompose(std::vector(dimensions, GridAxis{ranks, Boundary::closed}), ranks, 0);
  std::array<std::int64_t, 3> blocks{1, 1, 1};
  for (int d = 0; d < dimensions; ++d) blocks[d] = splits[dimensions - 1 - d].parts;
  return blocks;
}

Check check_copies(std::uint64_t digest, std::uint64_t of_one, const Plan& plan) {
  return Check::known_digest(digest, of_one * static_cast<std::uint64_t>(plan.copies()));
}

}  // namespace squall::suite
