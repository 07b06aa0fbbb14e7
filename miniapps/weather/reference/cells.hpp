#pragma once

// The arrays of the reference solver, and the copying of ghost cells between ranks.

#include <weather/reference/scheme.hpp>
#include <weather/solver/stepper.hpp>

#include <squall/array/array_f.hpp>
#include <squall/grid/ghost_exchange.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather::reference {

/// A Vector for each cell of this rank's block, and for the ghost cells on every side. Column i and
/// row k are numbered over the whole grid. `Real` is how the values are stored.
template <class Real> struct Cells {
  Array_F<Real***> values;  // (column, variable, row)

  Cells(const DefaultExec& exec, const std::string& label, const Subdomain& block, int ghosts)
      : values(Kokkos::view_alloc(exec, label),
               {block.x.own.first - ghosts, block.x.own.end() - 1 + ghosts}, {0, 3},
               {block.z.own.first - ghosts, block.z.own.end() - 1 + ghosts}) {}

  KOKKOS_FUNCTION Vector operator()(int i, int k) const {
    return {values(i, 0, k), values(i, 1, k), values(i, 2, k), values(i, 3, k)};
  }

  KOKKOS_FUNCTION void set(int i, int k, Vector q) const {
    for (int n = 0; n < 4; ++n) values(i, n, k) = static_cast<Real>(q[n]);
  }

  StateView view(int ghosts) const {
    const auto columns = static_cast<Index>(values.extent(0));
    const Index row = 4 * columns;
    return {values.data() + ghosts * (row + 1), columns, row};  // past the ghost cells
  }
};

/// Fills the ghost cells along one axis that are copies of a neighbour's cells.
template <class Real> class Neighbours {
public:
  /// `like` has the layout of all the cells that it will be given.
  Neighbours(const Setup& setup, Axis axis, const Cells<Real>& like)
      : ghosts_(setup.problem.reach()),
        fields_(like.view(ghosts_).fields(ghosts_)),
        exchange_(setup.grid(),
                  {&fields_[rho], &fields_[rho_u], &fields_[rho_w], &fields_[rho_theta]},
                  {.depths = {axis == Axis::z ? ghosts_ : 0, axis == Axis::x ? ghosts_ : 0}}) {}

  /// Collective.
  void exchange(const DefaultExec& exec, const Cells<Real>& q) {
    fields_ = q.view(ghosts_).fields(ghosts_);
    exchange_.run(exec);
  }

private:
  int ghosts_;
  std::array<FieldView, variables> fields_;
  GhostExchange exchange_;
};

}  // namespace squall::weather::reference
