#include <squall/app/task.hpp>

#include <squall/comm/decomposition.hpp>

namespace squall {

std::array<std::int64_t, 3> blocks_for(int ranks, int dimensions) {
  const std::vector<AxisSplit> splits =
      decompose(std::vector(dimensions, GridAxis{ranks, Boundary::closed}), ranks, 0);
  std::array<std::int64_t, 3> blocks{1, 1, 1};
  for (int d = 0; d < dimensions; ++d) blocks[d] = splits[dimensions - 1 - d].parts;
  return blocks;
}

}  // namespace squall
