#pragma once

#include <squall/particles/particles.hpp>

namespace squall {
namespace detail {

template <class Amount> struct DepositEach {
  Particles particles;
  Amount amount;
  Cells cells;
  std::int64_t* sums;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const Index cell = cells.own_cell(particles.position(n));
    if (cell >= 0) Kokkos::atomic_add(sums + cell, static_cast<std::int64_t>(amount(particles, n)));
  }
};

struct OneEach {
  KOKKOS_FUNCTION int operator()(const Particles& /*particles*/, Index /*n*/) const { return 1; }
};

}  // namespace detail

/// Adds up an amount for the particles in each cell of this rank's block. The amounts are whole
/// numbers, so the order of the atomic additions changes no bit. To deposit a mass or a charge,
/// count it in a unit that is small enough.
class Deposit {
public:
  /// For the cells of a set, which must outlive it.
  explicit Deposit(const ParticleSet& set);

  /// Starts again from zeros, and adds `amount(particles, n)` to the cell of each particle. By
  /// default it counts them. The set must have migrated since they last moved.
  template <class Amount = detail::OneEach> void collect(const Amount& amount = {}) const {
    static const std::string label = "squall::particles::deposit";
    const detail::ParticleStore& store = set_.store();
    Kokkos::deep_copy(store.exec, sums_, 0);
    parallel_for(store.exec, label, store.count,
                 detail::DepositEach<Amount>{Particles(set_), amount, store.cells, sums_.data()});
  }

  /// The sum in each cell of the block, in row-major order.
  const Array<std::int64_t*>& sums() const { return sums_; }
  /// Those of some layers along the first axis, as an output takes them.
  DeviceValues layers(Interval layers) const;
  /// Collective. The sum over all cells.
  std::int64_t total() const;

private:
  const ParticleSet& set_;
  Array<std::int64_t*> sums_;
};

}  // namespace squall
