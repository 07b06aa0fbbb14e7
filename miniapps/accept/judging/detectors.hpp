#pragma once

// The comparisons that turn measurements into suspects. They use no MPI and no clock, and their
// cost grows with the number of ranks, not with its square.

#include <accept/findings.hpp>

namespace squall::accept {

/// With fewer like devices than this, nobody can be called slow beside the others.
inline constexpr std::size_t least_peers = 3;

/// Healthy GPUs of one model differ by up to 22%, so a smaller shortfall never counts.
inline constexpr double device_gap = 0.3;
/// Links within a host and between hosts differ far more.
inline constexpr double link_gap = 0.75;

struct Outlier {
  int rank;
  double share;  ///< of the median
};

/// Those of `ranks` whose rate is below the median both by `gap`, as a share of it, and by five
/// robust standard deviations, which are 1.4826 median absolute deviations. The second condition
/// asks for no more than half of the median, or of the gap if that is more.
std::vector<Outlier> find_slow(const std::vector<double>& rates, const std::vector<int>& ranks,
                               double gap);

/// Ranks that share a GPU, or whose threads outnumber the cores on which they and others may run.
Found find_shared(const std::vector<DeviceInfo>& devices);

/// Ranks whose digest is not the known one or, if none is known, that of most ranks.
Found find_dissenters(const std::vector<std::uint64_t>& digests,
                      std::optional<std::uint64_t> known);

struct BadMessage {
  int from;
  int to;
};

/// Blames the fewest ranks that explain the corrupt messages, and senders before receivers.
Found blame_links(const std::vector<BadMessage>& bad);

/// The distances at which ranks exchange messages, one a round: each rank sends to rank + distance.
/// They are the powers of two, so that links both within and between hosts are tried.
std::vector<int> link_distances(int ranks);

}  // namespace squall::accept
