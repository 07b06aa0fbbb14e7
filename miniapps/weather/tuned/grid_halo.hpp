#pragma once

#include <weather/tuned/field.hpp>

#include <squall/comm/halo.hpp>
#include <squall/launch/launch.hpp>

namespace squall::weather {

/// Copies the `depth` cells at each end of a block into the two halves of a message buffer.
template <class Real, Axis A> struct PackEdges {
  CellArray<Real> cells;
  Array<Real****> edges;  // (side, row, variable, column)
  int far_edge;

  KOKKOS_FUNCTION void operator()(Index side, Index k, Index v, Index i) const {
    const int shift = side == 0 ? 0 : far_edge;
    edges(side, k, v, i) =
        cells(static_cast<int>(v), static_cast<int>(i) + (A == Axis::x ? shift : 0),
              static_cast<int>(k) + (A == Axis::z ? shift : 0));
  }
};

/// The ghost cells of a block along one axis. A sweep is one-dimensional, so there are no corners.
template <class Real, Axis A> class GridHalo {
public:
  GridHalo(const Communicator& comm, const Subdomain& block, int depth)
      : split_(A == Axis::x ? block.x : block.z),
        depth_(depth),
        outgoing_(buffer("squall::weather::halo::outgoing", block)),
        incoming_(buffer("squall::weather::halo::incoming", block)),
        exchange_(comm, comm.halo_path(), split_, A == Axis::x ? 0 : 2, outgoing_.flatten(),
                  incoming_.flatten()) {}

  int depth() const { return depth_; }
  bool awaits_before() const { return split_.has_rank_before(); }
  bool awaits_after() const { return split_.has_rank_after(); }
  bool has_messages() const { return exchange_.has_messages(); }

  /// Brings in the ghost cells of `cells`.
  void fill(const DefaultExec& exec, const Array<Real***>& cells) {
    pack(exec, cells);
    exchange_.run(exec);
  }

  /// The same, with the launches that HaloExchange::overlap() takes.
  template <class Inside, class Rest>
  void fill(const DefaultExec& exec, const Array<Real***>& cells, const Inside& inside,
            const Rest& rest) {
    exchange_.overlap(exec, [&](const DefaultExec& on) { pack(on, cells); }, inside, rest);
  }

  /// The cells with their ghosts.
  Ghosted<Real, A> around(const Array<Real***>& cells) const {
    const auto size = static_cast<int>(split_.own.size);
    return {awaits_before() ? placed(incoming_.template slice<3>(0, COLON, COLON, COLON), -depth_)
                            : stand_in(cells, -size, 0),
            CellArray<Real>(cells),
            awaits_after() ? placed(incoming_.template slice<3>(1, COLON, COLON, COLON), size)
                           : stand_in(cells, size, size - 1),
            size};
  }

private:
  void pack(const DefaultExec& exec, const Array<Real***>& cells) const {
    static const std::string label = "squall::weather::halo::pack";
    if (!awaits_before() && !awaits_after()) return;
    parallel_for(exec, label, Bounds<4>(2, outgoing_.extent(1), variables, outgoing_.extent(3)),
                 PackEdges<Real, A>{CellArray<Real>(cells), outgoing_,
                                    static_cast<int>(split_.own.size) - depth_});
  }

  Array<Real****> buffer(const std::string& label, const Subdomain& block) const {
    return Array<Real****>(uninitialized(label), awaits_before() || awaits_after() ? 2 : 0,
                           A == Axis::x ? block.z.own.size : depth_, variables,
                           A == Axis::x ? depth_ : block.x.own.size);
  }

  static CellArray<Real> placed(const Array<Real***>& cells, int first) {
    return A == Axis::x ? CellArray<Real>(cells, first, 0) : CellArray<Real>(cells, 0, first);
  }

  /// Without a neighbour, x wraps round to the block itself. At a wall the nearest row is repeated,
  /// only so that there is something harmless to read: Domain::flux() sets the true ghost cells.
  static CellArray<Real> stand_in(const Array<Real***>& cells, int period, int nearest_row) {
    if constexpr (A == Axis::x) {
      return placed(cells, period);
    } else {
      CellArray<Real> repeated = placed(cells, -nearest_row);
      repeated.row = 0;
      return repeated;
    }
  }

  AxisSplit split_;
  int depth_;
  Array<Real****> outgoing_;
  Array<Real****> incoming_;
  HaloExchange exchange_;
};

}  // namespace squall::weather
