#include <squall/comm/decomposition.hpp>

#include <squall/runtime/error.hpp>

namespace squall {

Decomposition decompose(std::int64_t nx, std::int64_t nz, int ranks, int rank, int least_cells) {
  int across = 0;
  std::int64_t shortest = 0;
  for (int px = 1; px <= ranks; ++px) {
    const int pz = ranks / px;
    if (px * pz != ranks || nx / px < least_cells || nz / pz < least_cells) continue;
    const std::int64_t cuts = (px > 1 ? px * nz : 0) + (pz - 1) * nx;
    if (across > 0 && cuts >= shortest) continue;
    across = px;
    shortest = cuts;
  }
  require(across > 0, "the grid of ", nx, " x ", nz, " cells is too small for ", ranks,
          ranks == 1 ? " rank" : " ranks", ": each needs a block of at least ", least_cells, " x ",
          least_cells);

  const int up = ranks / across;
  const int column = rank % across;
  const int row = rank / across;
  return {
      .x = {nx, across, share_of(nx, across, column), row * across + (column + across - 1) % across,
            row * across + (column + 1) % across},
      .z = {nz, up, share_of(nz, up, row), row > 0 ? rank - across : AxisSplit::no_rank,
            row + 1 < up ? rank + across : AxisSplit::no_rank}};
}

}  // namespace squall
