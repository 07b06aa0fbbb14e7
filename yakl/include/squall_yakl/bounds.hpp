#pragma once

#include <squall/launch/launch.hpp>

/// The width of index_t. Define it as 32 or 64.
#ifndef YAKL_INDEX_BITS
#define YAKL_INDEX_BITS 64
#endif

namespace yakl {

static_assert(YAKL_INDEX_BITS == 32 || YAKL_INDEX_BITS == 64, "YAKL_INDEX_BITS must be 32 or 64");
/// The signed and the unsigned type of an index, and their width.
using index_t = std::conditional_t<YAKL_INDEX_BITS == 32, std::int32_t, std::int64_t>;
using uindex_t = std::make_unsigned_t<index_t>;
inline constexpr int index_bits = 8 * sizeof(index_t);

/// A loop from `l` to `u`, inclusive, in steps of `s`. A count alone runs from `First`.
template <squall::Index First> struct Loop {
  /// Whether a count runs from 0, or from 1.
  static constexpr bool is_cstyle = First == 0;
  static constexpr bool is_fstyle = First == 1;

  index_t l = 0;
  index_t u = -1;
  index_t s = 0;

  Loop() = default;
  /// The three forms: a count, two bounds, or two bounds and a step.
  KOKKOS_FUNCTION Loop(std::integral auto count)
      : Loop(First, First + static_cast<index_t>(count) - 1) {}
  KOKKOS_FUNCTION Loop(std::integral auto first, std::integral auto last) : Loop(first, last, 1) {}
  KOKKOS_FUNCTION Loop(std::integral auto first, std::integral auto last, std::integral auto step)
      : l(static_cast<index_t>(first)),
        u(static_cast<index_t>(last)),
        s(static_cast<index_t>(step)) {}

  /// Whether it has been given a step above 0.
  KOKKOS_FUNCTION bool valid() const { return s > 0; }
  /// The number of trips.
  KOKKOS_FUNCTION uindex_t index_range() const {
    return s == 0 || (u != l && (u < l) != (s < 0)) ? 0 : (u - l) / s + 1;
  }
};

/// One loop of a Bounds, and one of a Bounds_F.
using LoopSpec = Loop<0>;
using LoopSpec_F = Loop<1>;

namespace detail {

template <squall::Index First, class Loops> struct Nest;

/// One of Squall's loop nests, with the members that YAKL's have.
template <squall::Index First, std::size_t... D>
struct Nest<First, std::index_sequence<D...>> : squall::detail::NestOf<First, sizeof...(D)> {
  using Base = squall::detail::NestOf<First, sizeof...(D)>;

  uindex_t nIter;  // NOLINT(readability-identifier-naming)
  index_t lbounds[sizeof...(D)];
  index_t strides[sizeof...(D)];

  explicit(sizeof...(D) > 1) Nest(squall::detail::Repeat<Loop<First>, D>... each)
      : Base({each.l, each.u, each.s}...),
        nIter(this->size()),
        lbounds{each.l...},
        strides{each.s...} {}

  /// The indices of a point, by its number from 0. The last varies fastest.
  template <std::integral... I>
    requires(sizeof...(I) == sizeof...(D))
  KOKKOS_FUNCTION void unpack(uindex_t point, I&... indices) const {
    index_t found[sizeof...(D)];
    for (int d = sizeof...(D) - 1; d >= 0; --d) {
      const auto trips = static_cast<uindex_t>(this->loops[d].trips);
      found[d] = lbounds[d] + static_cast<index_t>(point % trips) * strides[d];
      point /= trips;
    }
    ((indices = static_cast<I>(found[D])), ...);
  }
};

template <squall::Index First, int N> using NestOf = Nest<First, std::make_index_sequence<N>>;

}  // namespace detail

// These are types of this namespace, so that a call finds the launchers through them.

/// N nested loops, outermost first. A count runs from 0.
template <int N> struct Bounds : detail::NestOf<0, N> {
  using Base = detail::NestOf<0, N>;
  using Base::Base;
};
/// The same, but a count runs from 1.
template <int N> struct Bounds_F : detail::NestOf<1, N> {
  using Base = detail::NestOf<1, N>;
  using Base::Base;
};
/// Nested loops that are all given by counts, and run from 0.
template <int N> struct SimpleBounds : Bounds<N> {
  /// Takes one count for each loop.
  template <std::integral... Counts>
  explicit(N > 1) SimpleBounds(Counts... counts) : Bounds<N>(counts...) {}
};
/// The same from 1.
template <int N> struct SimpleBounds_F : Bounds_F<N> {
  /// Takes one count for each loop.
  template <std::integral... Counts>
  explicit(N > 1) SimpleBounds_F(Counts... counts) : Bounds_F<N>(counts...) {}
};

/// The most threads that a GPU block will have. It also holds a tile size for each dimension, which
/// the launchers do not need, since they choose the points of a thread themselves.
template <unsigned MaxThreads = 0> struct Config : squall::Config<MaxThreads> {
  /// The template's argument.
  static constexpr unsigned Thr = MaxThreads;  // NOLINT(readability-identifier-naming)
  uindex_t tiles[8]{1, 1, 1, 1, 1, 1, 1, 1};

  Config() = default;
  /// Takes the size of a tile for each dimension. It throws unless all are above 0.
  template <std::integral... Sizes>
    requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 8)
  explicit Config(Sizes... sizes) {
    squall::require(((sizes > 0) && ...), "the size of a tile must be above 0");
    int d = 0;
    ((tiles[d++] = static_cast<uindex_t>(sizes)), ...);
  }
};

}  // namespace yakl
