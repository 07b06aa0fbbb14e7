#pragma once

// Particles on a grid. No Kokkos shows through here; kernels use particles/particles.hpp.

#include <squall/array/device_span.hpp>
#include <squall/grid/field_view.hpp>

#include <climits>

namespace squall {
namespace detail {
class ParticleStore;
}

/// What a ParticleSet may be told. All of it is optional.
struct ParticleChoice {
  std::vector<std::string> attributes{};  ///< the names of the doubles that each one carries
  std::int64_t most_a_rank = INT_MAX;     ///< A rank that would get more fails, as for memory.
};

/// A fixed number of particles, with the ids 0, 1, 2 and so on. Each has a position in metres from
/// the grid's corner, and its attributes. A rank holds those in its block, in no fixed order.
/// All but the plain queries is collective, and no result depends on that order or on the split.
class ParticleSet {
public:
  /// It starts as after deal_out(). The grid must outlive it.
  ParticleSet(const Grid& grid, std::int64_t count, const ParticleChoice& choice = {},
              const ExecInstance& on = {});
  ParticleSet(const ParticleSet&) = delete;
  ParticleSet& operator=(const ParticleSet&) = delete;
  ~ParticleSet();

  /// The device memory that a rank needs for so many particles in a block of so many cells.
  static double bytes(double count, double cells, int attributes = 0);

  /// The grid that they move through, and the instance on which their kernels run.
  const Grid& grid() const { return grid_; }
  const ExecInstance& instance() const { return on_; }
  /// How many there are on all ranks, and on this one.
  std::int64_t total() const { return by_id_.total(0); }
  std::int64_t size() const;
  /// The names of a particle's columns: those of the grid's axes, and then the attributes.
  const std::vector<std::string>& columns() const { return columns_; }
  /// A grid with a cell for each id, along the axis `trajectory`. It gives each rank an equal share
  /// of the ids, so that files hold the particles in that order.
  const Grid& by_id() const { return by_id_; }

  /// Replaces the particles with this rank's share of the ids, in order and with only zeros.
  /// Returns their columns as fields of by_id(). Fill those, and then call migrate().
  std::vector<FieldView> deal_out();
  /// Brings each position into the domain, sends each particle to the rank that owns its cell,
  /// however far that is, and sorts those that stay by cell. Those that arrive come after them, so
  /// a second call leaves all in order. A position wraps round a periodic axis, and stops at the
  /// end of a closed one. If a rank has no room for its share, all ranks throw.
  void migrate();

  // These return the values for this rank's share of by_id(), which last until the set is next
  // used. They take one column, or a value for each of this rank's particles.
  DeviceValues in_order_of_ids(int column);
  DeviceValues in_order_of_ids(const DeviceValues& values);

  /// What digest_of() gives for the columns as fields of by_id().
  std::uint64_t digest() const;
  /// Whether no particle has been lost or doubled, by their number and by a hash of their ids.
  bool is_whole() const;

  /// The library's side of it.
  detail::ParticleStore& store() const { return *store_; }

private:
  const Grid& grid_;
  ExecInstance on_;
  Grid by_id_;
  std::vector<std::string> columns_;
  std::unique_ptr<detail::ParticleStore> store_;
};

}  // namespace squall
