#pragma once

#include <squall/array/detail/shape.hpp>

namespace squall {

/// One loop: `n` trips from First, or `{lower, upper}` or `{lower, upper, stride}` with `upper`
/// inclusive. A stride may be negative. An inverted range has no trips.
template <Index First> struct Loop {
  Index lower = First;
  Index stride = 1;
  Index trips = 0;

  Loop() = default;
  /// The three forms. A stride of 0 throws an Error.
  Loop(std::integral auto count) : trips(AB(count).extent()) {}
  Loop(std::integral auto first, std::integral auto last) : Loop(first, last, 1) {}
  Loop(std::integral auto first, std::integral auto last, std::integral auto step)
      : lower(static_cast<Index>(first)), stride(static_cast<Index>(step)) {
    require(stride != 0, "the loop from ", first, " to ", last, " has stride 0");
    const Index span = static_cast<Index>(last) - lower;
    trips = span != 0 && (span < 0) != (stride < 0) ? 0 : span / stride + 1;
  }

  /// The index of the last trip, if there is one.
  Index last() const { return lower + (trips - 1) * stride; }
};

/// One loop of a Bounds, and one of a Bounds_F.
using LoopSpec = Loop<0>;
using LoopSpec_F = Loop<1>;

namespace detail {

template <Index First, class Loops> struct Nest;

template <Index First, std::size_t... D> struct Nest<First, std::index_sequence<D...>> {
  static constexpr int rank = sizeof...(D);
  static constexpr Index first_index = First;
  static_assert(rank >= 1 && rank <= 8, "bounds have rank 1 to 8");

  Loop<First> loops[rank];

  explicit(rank > 1) Nest(Repeat<Loop<First>, D>... each) : loops{each...} {}

  /// The number of points.
  Index size() const {
    const double points = (static_cast<double>(loops[D].trips) * ...);
    require(points < 0x1p62, "a loop nest of ", points, " points is too large");
    return points == 0 ? 0 : (loops[D].trips * ...);
  }
};

template <Index First, int N> using NestOf = Nest<First, std::make_index_sequence<N>>;

}  // namespace detail

/// N nested loops, outermost first: `Bounds<2>(nz, {-1, nx})`. A count runs from 0.
template <int N> struct Bounds : detail::NestOf<0, N> {
  using Base = detail::NestOf<0, N>;
  using Base::Base;
};

/// The same, but a count runs from 1. The last loop varies fastest here too.
template <int N> struct Bounds_F : detail::NestOf<1, N> {
  using Base = detail::NestOf<1, N>;
  using Base::Base;
};

/// Nested loops that are all given by counts.
template <int N> struct SimpleBounds : Bounds<N> {
  /// Takes one count for each loop, outermost first.
  template <std::integral... Counts>
  explicit SimpleBounds(Counts... counts) : Bounds<N>(counts...) {}
};
/// The same, but each loop runs from 1.
template <int N> struct SimpleBounds_F : Bounds_F<N> {
  /// Takes one count for each loop, outermost first.
  template <std::integral... Counts>
  explicit SimpleBounds_F(Counts... counts) : Bounds_F<N>(counts...) {}
};

}  // namespace squall
