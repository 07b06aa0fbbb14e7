#pragma once

// The two ways to visit the points of a loop nest. Each is a Kokkos functor over a flat range, and
// passes on any reduction value. `I` is int when every index fits one, and Index otherwise.

#include <squall/launch/bounds.hpp>
#include <squall/launch/divider.hpp>

namespace squall::detail {

template <class I, int N> struct Steps {
  I lower[N];
  I stride[N];
  I trips[N];

  template <class Nest> explicit Steps(const Nest& nest) {
    for (int d = 0; d < N; ++d) {
      lower[d] = static_cast<I>(nest.loops[d].lower);
      stride[d] = static_cast<I>(nest.loops[d].stride);
      trips[d] = static_cast<I>(nest.loops[d].trips);
    }
  }
};

/// For GPUs: one point a thread, whose indices cost a multiplication each, not a division.
template <class I, int N, class Body> class PointWalker {
  using U = std::make_unsigned_t<I>;

public:
  template <class Nest>
  PointWalker(const Nest& nest, const Body& body) : steps_(nest), body_(body) {
    for (int d = 1; d < N; ++d) dividers_[d] = Divider<U>(static_cast<U>(steps_.trips[d]));
  }

  template <class... Value>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(I point, Value&... value) const {
    visit(static_cast<U>(point), std::make_index_sequence<N>{}, value...);
  }

private:
  template <std::size_t... D, class... Value>
  KOKKOS_FORCEINLINE_FUNCTION void visit(U rest, std::index_sequence<D...>, Value&... value) const {
    I trip[N];
    SQUALL_UNROLL
    for (int d = N - 1; d > 0; --d) {
      const U outer = dividers_[d].quotient(rest);
      trip[d] = static_cast<I>(rest - outer * static_cast<U>(steps_.trips[d]));
      rest = outer;
    }
    trip[0] = static_cast<I>(rest);
    body_(steps_.lower[D] + trip[D] * steps_.stride[D]..., value...);
  }

  Steps<I, N> steps_;
  Divider<U> dividers_[N];
  Body body_;
};

/// For CPUs: each thread takes an equal share of the points, whatever the extents, and walks it
/// row by row, so that the compiler sees a plain inner loop. With `int` that loop has stride 1.
template <class I, int N, class Body> class RowWalker {
public:
  template <class Nest>
  RowWalker(const Nest& nest, const Body& body, Index shares)
      : steps_(nest), points_(nest.size()), shares_(shares), body_(body) {}

  /// What the body calls is inlined, as on a GPU. A compiler would give up on a long body.
  template <class... Value> SQUALL_FLATTEN void operator()(Index share, Value&... value) const {
    // Local copies cannot be changed by the body's stores, so they stay in registers.
    const Body body = body_;
    const Steps<I, N> steps = steps_;
    Index rest = start(share);
    Index left = start(share + 1) - rest;
    I trip[N];
    for (int d = N - 1; d >= 0; --d) {
      trip[d] = static_cast<I>(rest % steps.trips[d]);
      rest /= steps.trips[d];
    }
    while (left > 0) {
      const auto count = static_cast<I>(std::min<Index>(left, steps.trips[N - 1] - trip[N - 1]));
      row(body, steps, trip, count, std::make_index_sequence<N - 1>{}, value...);
      left -= count;
      trip[N - 1] = 0;
      for (int d = N - 2; d >= 0 && ++trip[d] == steps.trips[d]; --d) trip[d] = 0;
    }
  }

private:
  Index start(Index share) const {
    return points_ / shares_ * share + std::min(share, points_ % shares_);
  }

  template <std::size_t... D, class... Value>
  [[gnu::always_inline]] static void row(const Body& body, const Steps<I, N>& steps,
                                         const I (&trip)[N], I count, std::index_sequence<D...>,
                                         Value&... value) {
    const I stride = std::is_same_v<I, int> ? 1 : steps.stride[N - 1];
    const I first = steps.lower[N - 1] + trip[N - 1] * stride;
    [[maybe_unused]] const I outer[N]{steps.lower[D] + trip[D] * steps.stride[D]...};
    if constexpr (sizeof...(Value) == 0) {
      SQUALL_INDEPENDENT
      for (I i = 0; i < count; ++i) body(outer[D]..., first + i * stride);
    } else {
      for (I i = 0; i < count; ++i) body(outer[D]..., first + i * stride, value...);
    }
  }

  Steps<I, N> steps_;
  Index points_;
  Index shares_;
  Body body_;
};

}  // namespace squall::detail
