#pragma once

// The arrays of the reference solver, and the copying of ghost cells between ranks.

#include <weather/reference/scheme.hpp>

#include <squall/array/array_f.hpp>
#include <squall/comm/halo.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather::reference {

/// A Vector for each cell of this rank's block, and for the ghost cells on every side. Column i and
/// row k are numbered over the whole grid. `Real` is how the values are stored.
template <class Real> struct Cells {
  Array_F<Real***> values;  // (column, variable, row)

  Cells(const DefaultExec& exec, const std::string& label, const Decomposition& block, int ghosts)
      : values(Kokkos::view_alloc(exec, label),
               {block.x.own.first - ghosts, block.x.own.end() - 1 + ghosts}, {0, 3},
               {block.z.own.first - ghosts, block.z.own.end() - 1 + ghosts}) {}

  KOKKOS_FUNCTION Vector operator()(int i, int k) const {
    return {values(i, 0, k), values(i, 1, k), values(i, 2, k), values(i, 3, k)};
  }

  KOKKOS_FUNCTION void set(int i, int k, Vector q) const {
    for (int n = 0; n < 4; ++n) values(i, n, k) = static_cast<Real>(q[n]);
  }
};

/// Fills the ghost cells along one axis that are copies of a neighbour's cells.
template <class Real, Axis axis> class Neighbours {
public:
  Neighbours(const Communicator& comm, HaloPath path, const Decomposition& block, int ghosts)
      : ghosts_(ghosts),
        along_(axis == Axis::x ? block.x : block.z),
        across_((axis == Axis::x ? block.z : block.x).own),
        outgoing_(uninitialized("squall::weather::halo::outgoing"), 2, ghosts, 4, across_.size),
        incoming_(uninitialized("squall::weather::halo::incoming"), 2, ghosts, 4, across_.size),
        halo_(comm, path, along_, axis == Axis::x ? 0 : 2, outgoing_.flatten(),
              incoming_.flatten()) {}

  /// Collective.
  void exchange(const DefaultExec& exec, const Cells<Real>& q) {
    const Index first = along_.own.first;
    const Index end = along_.own.end();
    if (along_.parts == 1 && along_.before != AxisSplit::no_rank) return wrap_around(exec, q);
    if (along_.has_rank_before()) pack(exec, q, first, 0);
    if (along_.has_rank_after()) pack(exec, q, end - ghosts_, 1);
    halo_.start(exec);
    halo_.finish(exec);
    if (along_.has_rank_before()) unpack(exec, q, first - ghosts_, 0);
    if (along_.has_rank_after()) unpack(exec, q, end, 1);
  }

  // These three are public only because nvcc allows no kernel in a private function.

  /// A rank that spans a periodic axis is its own neighbour, and each end gets the other's cells.
  void wrap_around(const DefaultExec& exec, const Cells<Real>& q) const {
    const Index size = along_.total;
    const int ghosts = ghosts_;
    parallel_for(
        exec, "squall::weather::wrap_around",
        Bounds<3>({across_.first, across_.end() - 1}, 4, ghosts),
        KOKKOS_LAMBDA(int line, int n, int layer) {
          at(q, layer - ghosts, n, line) = at(q, size + layer - ghosts, n, line);
          at(q, size + layer, n, line) = at(q, layer, n, line);
        });
  }

  /// Copies the layers of cells from number `first` on into one side of the outgoing buffer.
  void pack(const DefaultExec& exec, const Cells<Real>& q, Index first, int side) const {
    const Array<Real****> buffer = outgoing_;
    const Index first_line = across_.first;
    parallel_for(
        exec, "squall::weather::halo::pack", Bounds<3>(ghosts_, 4, across_.size),
        KOKKOS_LAMBDA(int layer, int n, int line) {
          buffer(side, layer, n, line) = at(q, first + layer, n, first_line + line);
        });
  }

  void unpack(const DefaultExec& exec, const Cells<Real>& q, Index first, int side) const {
    const Array<Real****> buffer = incoming_;
    const Index first_line = across_.first;
    parallel_for(
        exec, "squall::weather::halo::unpack", Bounds<3>(ghosts_, 4, across_.size),
        KOKKOS_LAMBDA(int layer, int n, int line) {
          at(q, first + layer, n, first_line + line) = buffer(side, layer, n, line);
        });
  }

private:
  KOKKOS_FUNCTION static Real& at(const Cells<Real>& q, Index along, int n, Index across) {
    return axis == Axis::x ? q.values(along, n, across) : q.values(across, n, along);
  }

  int ghosts_;
  AxisSplit along_;
  Interval across_;
  Array<Real****> outgoing_;  // (side, layer, variable, line)
  Array<Real****> incoming_;
  HaloExchange halo_;
};

}  // namespace squall::weather::reference
