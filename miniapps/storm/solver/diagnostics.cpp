// What the output and the checks derive from the state.

#include <storm/microphysics/schemes.hpp>
#include <storm/solver/kinematics.hpp>

#include <squall/array/transfer.hpp>
#include <squall/grid/reductions.hpp>

namespace squall::storm {

/// One quantity in any cell of the block.
template <Microphysics Scheme> class Derived {
public:
  /// Collective. With `fills_ghosts`, it brings in the neighbours that a horizontal wind needs.
  Derived(const Solver& solver, Quantity quantity, bool fills_ghosts)
      : state_(solver.state()),
        layers_(solver.layers_on_device()),
        motion_(solver),
        quantity_(quantity),
        clear_air_(Scheme::reflectivity(Water{{}, 1, 1, 300})) {
    using enum Quantity;
    if (fills_ghosts &&
        (quantity == u || quantity == v || quantity == vorticity || quantity == updraft_helicity))
      solver.fill_wind_ghosts();
  }

  KOKKOS_FUNCTION double operator()(Index k, Index j, Index i) const {
    const Layer& air = layers_[k];
    const auto at = [&](int variable) { return state_(variable, k, j, i); };
    const double density = air.rho + at(rho);
    switch (quantity_) {
      case Quantity::u: return motion_.wind<along_x>(k, j, i);
      case Quantity::v: return motion_.wind<along_y>(k, j, i);
      case Quantity::w: return motion_.wind<along_z>(k, j, i);
      case Quantity::vorticity: return motion_.vorticity(k, j, i);
      case Quantity::updraft_helicity: return motion_.updraft_helicity(j, i);
      case Quantity::composite_reflectivity: return greatest_reflectivity(j, i);
      case Quantity::theta:
        return (air.Theta + at(rho_theta)) / (density + rv_over_rd * at(rho_qv)) -
               air.Theta / (air.rho + rv_over_rd * state_.rounded(air.rho * air.qv));
      case Quantity::density: return at(rho);
      case Quantity::pressure: return air.pressure * pressure_excess(at(rho_theta) / air.Theta);
      case Quantity::reflectivity: return reflectivity(k, j, i);
      case Quantity::w_on_face:
        return k == 0 ? 0
                      : 2 * at(rho_w) / (density + (layers_[k - 1].rho + state_(rho, k - 1, j, i)));
      default:
        return at(rho_qv + static_cast<int>(quantity_) - static_cast<int>(Quantity::qv)) / density;
    }
  }

private:
  using Water = FallingWater<double, Scheme::species_count>;

  KOKKOS_FUNCTION double reflectivity(Index k, Index j, Index i) const {
    const Layer& air = layers_[k];
    Water water{{}, air.rho + state_(rho, k, j, i), layers_[0].rho, 0};
    bool has_any = false;
    each_that_falls<Scheme>([&](int kind) {
      water.Q[kind] = state_(rho_qv + kind, k, j, i);
      has_any = has_any || water.Q[kind] > 0;
    });
    if (!has_any) return clear_air_;
    const double excess = pressure_excess(state_(rho_theta, k, j, i) / air.Theta);
    water.temperature =
        temperature_of(air.pressure * (1 + excess), water.rho, state_(rho_qv, k, j, i));
    return Scheme::reflectivity(water);
  }

  KOKKOS_FUNCTION double greatest_reflectivity(Index j, Index i) const {
    double most = -HUGE_VAL;
    for (Index k = 0; k < motion_.levels(); ++k) most = greater(reflectivity(k, j, i), most);
    return most;
  }

  AnyState state_;
  const Layer* layers_;
  Kinematics motion_;
  Quantity quantity_;
  double clear_air_;
};

template <class Value> Extremes extremes_in(const Solver& solver, const Value& value) {
  using Both = Kokkos::MinMax<double, Kokkos::HostSpace>;
  Both::value_type found{};
  parallel_reduce(
      solver.instance().as<DefaultExec>(), "squall::storm::extremes", block_of(solver.grid()),
      KOKKOS_LAMBDA(Index k, Index j, Index i, Both::value_type & partial) {
        const double here = value(k, j, i) + 0.0;
        if (here < partial.min_val) partial.min_val = here;
        if (here > partial.max_val) partial.max_val = here;
      },
      Both(found));
  return {solver.grid().comm().min(found.min_val), solver.grid().comm().max(found.max_val)};
}

template <class Value>
DeviceValues layers_in(const Solver& solver, const Value& value, Interval layers) {
  const Index ny = solver.grid().own(along_y).size;
  const Index nx = solver.grid().own(along_x).size;
  const Array<double***> band(uninitialized("squall::storm::layers"), layers.size, ny, nx);
  const auto exec = solver.instance().as<DefaultExec>();
  parallel_for(
      exec, "squall::storm::layers", Bounds<3>(layers.size, ny, nx),
      KOKKOS_LAMBDA(Index k, Index j, Index i) { band(k, j, i) = value(layers.first + k, j, i); });
  return DeviceValues::of(band);
}

Extremes Solver::extremes(Quantity quantity) const {
  return Schemes::with(problem_.microphysics, [&](auto scheme) {
    return extremes_in(*this, Derived<decltype(scheme)>(*this, quantity, true));
  });
}

DeviceValues Solver::derive(Quantity quantity, Interval layers) const {
  return Schemes::with(problem_.microphysics, [&](auto scheme) {
    return layers_in(*this, Derived<decltype(scheme)>(*this, quantity, layers.first == 0), layers);
  });
}

/// The squares of the horizontal wind's departure in a cell.
struct Departure {
  AnyState state;
  const Layer* air;
  Array<double*> weights;

  KOKKOS_FUNCTION double of(Variable momentum, Index k, Index j, Index i) const {
    return state(momentum, k, j, i) / (air[k].rho + state(rho, k, j, i)) -
           (momentum == rho_u ? air[k].u : air[k].v);
  }

  KOKKOS_FUNCTION double whole(Index k, Index j, Index i) const {
    const double u = of(rho_u, k, j, i);
    const double v = of(rho_v, k, j, i);
    return u * u + v * v;
  }

  KOKKOS_FUNCTION double alternating(Index k, Index j, Index i) const {
    if (weights(k) == 0) return 0;
    const double u = of(rho_u, k - 1, j, i) - 2 * of(rho_u, k, j, i) + of(rho_u, k + 1, j, i);
    const double v = of(rho_v, k - 1, j, i) - 2 * of(rho_v, k, j, i) + of(rho_v, k + 1, j, i);
    return weights(k) * (u * u + v * v) / 16;
  }
};

Zigzag Solver::zigzag(const std::vector<double>& weights) const {
  const Departure departure{AnyState(state_), layers_on_device(),
                            to_device("squall::storm::weights", weights)};
  const auto exec = instance_.as<DefaultExec>();
  const auto whole = KOKKOS_LAMBDA(Index k, Index j, Index i) { return departure.whole(k, j, i); };
  const auto alternating = KOKKOS_LAMBDA(Index k, Index j, Index i) {
    return departure.alternating(k, j, i);
  };
  const Bounds<3> cells = block_of(grid_);
  return {global_sum(grid_, cells, alternating, exec) /
              std::max(global_sum(grid_, cells, whole, exec), double{negligible}),
          std::sqrt(global_max(grid_, cells, alternating, exec))};
}

std::int64_t Solver::broken_cells() const {
  const AnyState state(state_);
  const Layer* const air = layers_on_device();
  Index count = 0;
  parallel_reduce(
      instance_.as<DefaultExec>(), "squall::storm::broken_cells", block_of(grid_),
      KOKKOS_LAMBDA(Index k, Index j, Index i, Index & partial) {
        double sum = state(state.ground(), 0, j, i);
        for (int v = 0; v < state.ground(); ++v) sum += state(v, k, j, i);
        const bool is_possible =
            Kokkos::isfinite(sum) && air[k].rho + state(rho, k, j, i) > 0 &&
            Kokkos::abs(state(rho_theta, k, j, i)) <= largest_compression * air[k].Theta;
        partial += is_possible ? 0 : 1;
      },
      count);
  return grid_.comm().sum(count);
}

}  // namespace squall::storm
