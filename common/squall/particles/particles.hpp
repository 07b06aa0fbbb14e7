#pragma once

// How kernels reach the particles of a ParticleSet, and move them.

#include <squall/launch/launch.hpp>
#include <squall/particles/detail/store.hpp>

namespace squall {

/// This rank's particles, numbered from 0 to size() - 1. It holds until the set next migrates.
class Particles {
public:
  /// Those that the set has now.
  explicit Particles(const ParticleSet& set)
      : records_(set.store().records.data()), size_(set.size()), words_(set.store().words) {}

  /// How many there are.
  KOKKOS_FUNCTION Index size() const { return size_; }
  /// That of particle n, which it keeps on any rank.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t id(Index n) const {
    return Kokkos::bit_cast<std::int64_t>(records_[n * words_]);
  }
  /// Where it is.
  KOKKOS_FORCEINLINE_FUNCTION Position position(Index n) const {
    const double* const x = records_ + n * words_ + detail::first_coordinate;
    return {x[0], x[1], x[2]};
  }
  /// After this, the set must migrate before anything else uses its positions.
  KOKKOS_FORCEINLINE_FUNCTION void set_position(Index n, const Position& x) const {
    SQUALL_UNROLL
    for (int d = 0; d < Grid::most_dimensions; ++d)
      records_[n * words_ + detail::first_coordinate + d] = x[d];
  }
  /// One of its attributes, by its place among them.
  KOKKOS_FORCEINLINE_FUNCTION double& attribute(Index n, int which) const {
    return records_[n * words_ + detail::first_attribute + which];
  }

private:
  double* records_;
  Index size_;
  int words_;
};

namespace detail {

template <class Move> struct MoveAndKey {
  Particles particles;
  Move move;
  Cells cells;
  Keys keys;
  bool loops_back;

  /// The particles of one item of the launch. On a CPU they fill the vector units.
  static constexpr int batch = ExecTraits<>::is_gpu ? 1 : 64;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index item) const {
    const Index first = item * batch;
    const int count =
        batch == 1 ? 1 : static_cast<int>(Kokkos::min(Index{batch}, particles.size() - first));
    double moved[Cells::axes][batch];
    SQUALL_VECTORIZE
    for (int n = 0; n < count; ++n) {
      const Position x = move(particles, first + n);
      SQUALL_UNROLL
      for (int d = 0; d < Cells::axes; ++d) moved[d][n] = x[d];
    }
    for (int n = 0; n < count; ++n) settle(first + n, {moved[0][n], moved[1][n], moved[2][n]});
  }

  KOKKOS_FORCEINLINE_FUNCTION void settle(Index n, Position x) const {
    const bool has_wrapped = cells.bring_in(x);
    particles.set_position(n, x);
    const Index cell = cells.own_cell(x);
    if (cell >= 0 && !(has_wrapped && loops_back))
      keys.keep(n, cell);
    else
      keys.send(n, cells.owner(x));
  }
};

template <class Value> struct EachValue {
  Particles particles;
  Value value;
  double* out;

  KOKKOS_FUNCTION void operator()(Index n) const { out[n] = value(particles.position(n)); }
};

}  // namespace detail

/// Collective. Gives each particle the position that `move(particles, n)` returns in a kernel, and
/// has the set migrate. One kernel moves them and finds their cells.
template <class Move>
void move_particles(ParticleSet& set, const std::string& label, const Move& move) {
  detail::ParticleStore& store = set.store();
  constexpr int batch = detail::MoveAndKey<Move>::batch;
  parallel_for(
      store.exec, label, (store.count + batch - 1) / batch,
      detail::MoveAndKey<Move>{Particles(set), move, store.cells, store.router.keys(store.count),
                               set.grid().comm().loops_back()});
  store.route();
}

/// `value(position)` for each of this rank's particles. An Interpolator is such a function.
template <class Value> DeviceValues values_at(const ParticleSet& set, const Value& value) {
  const Array<double*> values(uninitialized("squall::particles::values"), set.size());
  parallel_for(set.store().exec, "squall::particles::values", set.size(),
               detail::EachValue<Value>{Particles(set), value, values.data()});
  return DeviceValues::of(values);
}

}  // namespace squall
