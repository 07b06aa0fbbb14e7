#pragma once

#include <squall/sparse/device_matrix.hpp>

namespace squall::sparse {

/// Another rank, and the part of a buffer that goes to it or comes from it.
struct Neighbour {
  int rank;
  Interval part;
};

/// How one rank's x is laid out. Its own entries come first. After them come the ghosts, which are
/// the entries of other ranks that its rows need, in rising order.
struct Layout {
  Interval own;
  Interval in_place;  ///< the own entries that the rows read where they are; as a rule all of them
  const std::int64_t* ghosts;  ///< their columns
  std::int64_t ghost_count;

  /// Whether the entry for this column is among the ghosts.
  SQUALL_ANYWHERE bool is_ghost(std::int64_t column) const {
    return static_cast<std::uint64_t>(column - in_place.first) >=
           static_cast<std::uint64_t>(in_place.size);
  }

  /// Where in x the entry for this column is.
  SQUALL_ANYWHERE int place(std::int64_t column) const {
    if (!is_ghost(column)) return static_cast<int>(column - own.first);
    std::int64_t low = 0;
    for (std::int64_t count = ghost_count; count > 1; count -= count / 2)
      low += ghosts[low + count / 2] <= column ? count / 2 : 0;
    return static_cast<int>(own.size + low);
  }
};

/// The messages that fill the ghosts of one rank's x.
struct HaloLists {
  std::vector<Neighbour> sources;       ///< who sends which part of the ghosts
  std::vector<int> sent;                ///< the own entries that other ranks need
  std::vector<Neighbour> destinations;  ///< who gets which part of `sent`

  /// How many ghosts arrive.
  std::int64_t ghost_count() const { return sources.empty() ? 0 : sources.back().part.end(); }
};

/// The ghosts of one rank's x, with their messages.
struct Ghosts : HaloLists {
  Interval own;
  Interval in_place;
  std::vector<std::int64_t> columns;  ///< in rising order

  /// It points into `columns`.
  Layout layout() const { return {own, in_place, columns.data(), std::ssize(columns)}; }
};

/// Collective. The messages for a rank that holds the entries `own` and needs these others, which
/// are in rising order.
HaloLists find_halo_lists(Interval own, const std::vector<std::int64_t>& needed,
                          const Communicator& comm);

/// Collective. x is split like the rows of a square matrix, and evenly otherwise.
/// A lone rank that loops back sends itself both ends of x, each as wide as the matrix's band. That
/// is what a rank between two others would receive.
Ghosts find_ghosts(const Matrix& matrix, const Communicator& comm);
Ghosts find_ghosts(const DeviceMatrix& matrix, const Communicator& comm);

/// Collective. This rank's entries of x on the host, with the ghosts after them.
std::vector<double> with_ghosts(std::vector<double> x, const Ghosts& ghosts,
                                const Communicator& comm);

/// Collective. The ghosts alone, of an x on the device. Neither uses a HaloExchange.
std::vector<double> ghosts_of(const DeviceValues& x, const Ghosts& ghosts,
                              const Communicator& comm);

}  // namespace squall::sparse
