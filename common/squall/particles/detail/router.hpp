#pragma once

// One counting sort orders the records that stay on a rank, and groups those that leave by the
// rank that they go to. Those groups are the messages, so nothing else packs them.

#include <squall/array/array.hpp>
#include <squall/grid/grid.hpp>

#include <memory>

namespace squall::detail {

/// Where a kernel says what becomes of each record.
struct Keys {
  /// Each rank has several bins, since all that count into one must take turns.
  static constexpr Index bins_for_ranks = 1024;

  int* keys;
  Index count;
  int own_bins;
  int lanes;

  KOKKOS_FORCEINLINE_FUNCTION void keep(Index n, Index bin) const {
    keys[n] = static_cast<int>(bin);
  }

  /// Threads that run at once are neighbours on a GPU, and far apart on a CPU.
  KOKKOS_FUNCTION void send(Index n, int rank) const {
    const Index lane = ExecTraits<>::is_gpu ? n % lanes : n * lanes / count;
    keys[n] = own_bins + rank * lanes + static_cast<int>(lane);
  }
};

/// The words of the records, where they lie before the sort.
struct Records {
  const double* first;  ///< the first word of each
  int stride;
  const double* rest;  ///< the other words of each, which lie together
  int rest_stride;
  int words;
};

class Router {
public:
  Router(const Grid& grid, Index own_bins, std::int64_t most_a_rank, const DefaultExec& exec);
  ~Router();

  /// For a kernel to fill before route().
  Keys keys(Index count);

  /// Collective. Sorts the records into `into`, with those that arrive after them, and returns how
  /// many there are. It makes that array large enough for `room` words for each.
  Index route(const Records& records, int room, Array<double*>& into);

private:
  class Sorter;
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace squall::detail
