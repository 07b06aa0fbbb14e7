#pragma once

#include <squall/array/array.hpp>
#include <squall/grid/grid.hpp>

namespace squall::detail {

/// Carries messages whose sizes change from one time to the next. The host must learn those sizes
/// anyway, so they go through MPI even where halos take NCCL. All of it is collective.
class Post {
public:
  /// So many records for each rank.
  using Counts = std::vector<std::int64_t>;

  explicit Post(const Grid& grid);

  /// Whether a rank that is no neighbour gets any.
  bool goes_far(const Counts& leaving) const;
  /// What will arrive from the neighbours, or from all ranks.
  Counts from_neighbours(const Counts& leaving) const;
  Counts from_all(const Counts& leaving) const;

  /// Both buffers hold records of so many doubles, in the order of the ranks. Later kernels on
  /// `exec` see what has arrived.
  void trade(const DefaultExec& exec, int words, const double* outgoing, const Counts& leaving,
             double* incoming, const Counts& arriving);

private:
  using Staging = Kokkos::View<double*, Kokkos::SharedHostPinnedSpace>;

  void send_and_receive(int words, const double* outgoing, const Counts& leaving, double* incoming,
                        const Counts& arriving) const;

  Communicator comm_;  // of its own
  std::vector<int> neighbours_;
  Staging sent_;
  Staging received_;
};

}  // namespace squall::detail
