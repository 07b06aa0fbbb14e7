#pragma once

// The vector work of conjugate gradients, with D the diagonal of A. After q = A p, an iteration is
//
//   FindStepLength:  alpha = rz / (p . q)
//   UpdateResidual:    r -= alpha q,   rz' = r . (r / D),   beta = rz' / rz
//   UpdateSolution:    x += alpha p,   p = r / D + beta p
//
// With another preconditioner M, that comes between the sums, so x is updated an iteration later:
//
//   FindDirection:   rz' = r . z,   beta = rz' / rz,   after z = M r
//   UpdateSolution:    x += alpha p,   p = z + beta p
//   FindStepLength:  alpha = rz' / (p . q),   after q = A p
//   UpdateResidual:    r -= alpha q
//
// Each kernel reads its vectors once. `update_scalars` derives the scalars from a kernel's sums. On
// a lone rank, or with NCCL, it runs on the device, which need not wait for the host. Once the
// iteration has stopped, kernels that were already queued do nothing. Where the sums go through
// MPI, the host has them anyway, so it keeps the scalars and gives each kernel a copy.

#include <squall/math/detail/vector_tiles.hpp>

namespace squall::sparse {

struct CgState {
  enum class Status : std::uint8_t { running, converged, exhausted, indefinite, overflowed };

  double goal;  ///< for `norm`
  std::int64_t max_iterations;
  std::int64_t iterations = 0;
  double norm = 0;  ///< of r, or of r / D if `is_scaled`
  double rz = 0;
  double curvature = 0;
  double alpha = 0;
  double beta = 0;
  Status status = Status::running;
  bool is_scaled = false;
  bool is_moving = false;  ///< whether this iteration is to be finished

  KOKKOS_FUNCTION void judge() {
    status = norm <= goal                   ? Status::converged
             : !Kokkos::isfinite(rz + norm) ? Status::overflowed
             : iterations >= max_iterations ? Status::exhausted
                                            : Status::running;
  }
};

/// How a kernel gets the scalars.
struct CgScalars {
  CgState* on_device;
  CgState copy;  ///< if there are none there

  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator[](T CgState::* member) const {
    return on_device != nullptr ? on_device->*member : copy.*member;
  }
};

using CgTiles = VectorTiles<ExecTraits<>::is_gpu, 4>;

struct FindStepLength {
  using Sums = ReproducibleSum;
  CgScalars state;
  CgTiles tiles;
  const double* p;
  const double* q;

  KOKKOS_FUNCTION void operator()(Index item, Sums& sum) const {
    if (state[&CgState::status] == CgState::Status::running)
      detail::SumProducts<CgTiles>{tiles, p, q}(item, sum);
  }

  KOKKOS_FUNCTION void update_scalars(CgState& s, const Sums& sum) const {
    if (s.status == CgState::Status::running) {
      s.curvature = sum.value();
      s.alpha = s.rz / s.curvature;
      if (s.curvature <= 0) s.status = CgState::Status::indefinite;
      if (!Kokkos::isfinite(s.curvature)) s.status = CgState::Status::overflowed;
    }
    s.is_moving = s.status == CgState::Status::running;
  }
};

struct FindDirection {
  using Sums = ReproducibleSum;
  CgScalars state;
  CgTiles tiles;
  const double* r;
  const double* z;
  bool is_fresh;

  KOKKOS_FUNCTION void operator()(Index item, Sums& sum) const {
    detail::SumProducts<CgTiles>{tiles, r, z}(item, sum);
  }

  KOKKOS_FUNCTION void update_scalars(CgState& s, const Sums& sum) const {
    const double rz = sum.value();
    s.beta = is_fresh ? 0 : rz / s.rz;
    s.rz = rz;
  }
};

struct ResidualSums {
  ReproducibleSum rz;
  ReproducibleSum squares;

  KOKKOS_FUNCTION void operator+=(const ResidualSums& other) {
    rz += other.rz;
    squares += other.squares;
  }
};

/// With `is_fresh` it sets r = from - q instead, and the search starts anew from there.
template <bool IsJacobi> struct UpdateResidual {
  using Sums = ResidualSums;
  CgScalars state;
  CgTiles tiles;
  const double* from;
  const double* q;
  const double* inverse_diagonal;
  double* r;
  bool is_fresh;

  KOKKOS_FUNCTION void operator()(Index item, Sums& sums) const {
    if (!is_fresh && !state[&CgState::is_moving]) return;
    const double alpha = is_fresh ? 1 : state[&CgState::alpha];
    const bool is_scaled = state[&CgState::is_scaled];
    RunningSum<CgTiles> rz(sums.rz);
    RunningSum<CgTiles> squares(sums.squares);
    tiles.for_each(item, [&](const CgTiles::Tile& tile) {
      CgTiles::Values rs;
      CgTiles::Values qs;
      CgTiles::Values zs;
      tile.load(from, rs);
      tile.load(q, qs);
      if (IsJacobi || is_scaled) tile.load(inverse_diagonal, zs);
      CgTiles::for_places([&](int n) {
        rs[n] = Kokkos::fma(-alpha, qs[n], rs[n]);
        zs[n] = IsJacobi || is_scaled ? zs[n] * rs[n] : 0;
      });
      tile.store(rs, r);
      if (IsJacobi) rz.add_products(rs, zs);
      if (is_scaled) CgTiles::for_places([&](int n) { rs[n] = zs[n]; });
      squares.add_squares(rs);
    });
  }

  KOKKOS_FUNCTION void update_scalars(CgState& s, const Sums& sums) const {
    if (!is_fresh && !s.is_moving) return;
    if (IsJacobi) FindDirection{state, tiles, r, r, is_fresh}.update_scalars(s, sums.rz);
    s.norm = sums.squares.root();
    s.iterations += is_fresh ? 0 : 1;
    s.judge();
  }
};

/// With `is_fresh` it only sets p = z.
template <bool IsJacobi> struct UpdateSolution {
  CgScalars state;
  const double* r;  ///< or else z
  const double* inverse_diagonal;
  double* p;
  double* x;
  bool is_fresh;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const double z = IsJacobi ? r[n] * inverse_diagonal[n] : r[n];
    if (is_fresh) {
      p[n] = z;
    } else if (state[&CgState::is_moving]) {
      const double direction = p[n];
      x[n] = Kokkos::fma(state[&CgState::alpha], direction, x[n]);
      p[n] = Kokkos::fma(state[&CgState::beta], direction, z);
    }
  }
};

/// to = from / D
struct Scale {
  const double* from;
  const double* inverse_diagonal;
  double* to;

  KOKKOS_FUNCTION void operator()(Index n) const { to[n] = from[n] * inverse_diagonal[n]; }
};

/// On a lone rank, Kokkos calls `final` on the device with the finished sums.
template <class Kernel> struct WithScalarUpdate : Kernel {
  using value_type = typename Kernel::Sums;
  KOKKOS_FUNCTION void final(value_type& sums) const {
    Kernel::update_scalars(*Kernel::state.on_device, sums);
  }
};

/// Adds up the sums that NCCL has gathered from all ranks.
template <class Kernel> struct FoldSums : WithScalarUpdate<Kernel> {
  using Sums = typename Kernel::Sums;
  const Sums* of_ranks;
  int ranks;

  /// As a reduction.
  KOKKOS_FUNCTION void operator()(Index rank, Sums& sums) const { sums += of_ranks[rank]; }

  /// By one thread, which starts sooner.
  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    Sums sums = of_ranks[0];
    for (int rank = 1; rank < ranks; ++rank) sums += of_ranks[rank];
    this->final(sums);
  }
};

}  // namespace squall::sparse
