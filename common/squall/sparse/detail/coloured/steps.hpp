#pragma once

// The steps of a V-cycle, with A = L + D + U in the order of the colours. A textbook sweep reads
// the whole matrix. Each of these reads at most half, and gives the same x but for rounding.

#include <squall/sparse/detail/coloured/slice_kernels.hpp>

namespace squall::sparse::coloured {

inline constexpr unsigned all_upper = bit(coarse) | bit(upper);

/// The vectors of a level.
struct Vectors {
  const double* r;
  const double* diagonal;
  double* x;
  double* kept;  ///< sums that a later step needs again; null if there is none
};

/// What a step has read of its own row.
struct Own {
  double r = 0;
  double diagonal = 0;
  double x = 0;
  double kept = 0;
};

/// From x = 0, U x is 0. So x = (r - L x) / D. The last colour has no U, and no backward step.
struct ForwardFromZero : Vectors {
  static constexpr unsigned first = bit(lower), second = 0;

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {read(r), read(diagonal)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double lx, double) const {
    x[i] = (own.r - lx) / own.diagonal;
    if (kept != nullptr) kept[i] = 0;
  }
};

/// x still is (r - L x) / D, so only U x is lacking. That is kept.
struct BackwardFromZero : Vectors {
  static constexpr unsigned first = all_upper, second = 0;

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {0, read(diagonal), read(x)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double ux, double) const {
    x[i] = own.x - ux / own.diagonal;
    if (kept != nullptr) kept[i] = ux;
  }
};

/// The residual r - L x - D x - U x of the rows that go to the coarse level.
struct Restrict : Vectors {
  static constexpr unsigned first = bit(lower), second = 0;
  const int* coarse_places;  ///< or -1
  double* coarse_r;

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {read(r), read(diagonal), read(x), read(kept)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double lx, double) const {
    if (coarse_places[i] >= 0)
      coarse_r[coarse_places[i]] = Kokkos::fma(-own.diagonal, own.x, own.r - lx - own.kept);
  }
};

/// The kept U x lacks only the coarse correction, which stands in place of x in the coarse rows
/// until their turn comes. r - L x is kept.
struct Forward : Vectors {
  static constexpr unsigned first = bit(lower), second = bit(coarse);

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {read(r), read(diagonal), 0, read(kept)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double lx, double ue) const {
    kept[i] = own.r - lx;
    x[i] = (own.r - lx - (own.kept + ue)) / own.diagonal;
  }
};

/// x = (r - L x - U x) / D, with the first two terms kept.
struct Backward : Vectors {
  static constexpr unsigned first = all_upper, second = 0;

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {0, read(diagonal), 0, read(kept)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double ux, double) const {
    x[i] = (own.kept - ux) / own.diagonal;
  }
};

/// y = (L + U) x + D x
struct Product {
  static constexpr unsigned first = bit(lower) | all_upper, second = 0;
  const double* diagonal;
  const double* x;
  double* y;

  template <class Read> KOKKOS_FORCEINLINE_FUNCTION Own load(const Read& read) const {
    return {0, read(diagonal), read(x)};
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(int i, const Own& own, double sum, double) const {
    y[i] = Kokkos::fma(own.diagonal, own.x, sum);
  }
};

}  // namespace squall::sparse::coloured
