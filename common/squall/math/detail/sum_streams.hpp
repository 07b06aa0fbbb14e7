#pragma once

// The kernel behind sum_of_squares() and sum_of_products() on a CPU. The arithmetic takes nearly as
// long as the memory, so the two must overlap. A thread therefore reads its share as several
// streams, which the processor fetches at once, and asks for one cache line for each that it uses.

#include <squall/math/reproducible_sum.hpp>

namespace squall::detail {

struct Squares {
  static constexpr int streams = 4;
  const double* a;

  KOKKOS_FORCEINLINE_FUNCTION void fetch(Index n) const { prefetch(a + n); }
  KOKKOS_FORCEINLINE_FUNCTION void add(ReproducibleSum& sum, Index n) const {
    sum.add_square(a[n]);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(ReproducibleSum::Batch& batch, Index n, double scale) const {
    batch.add_square(a[n] * scale);
  }
};

struct Products {
  static constexpr int streams = 2;
  const double* a;
  const double* b;

  KOKKOS_FORCEINLINE_FUNCTION void fetch(Index n) const {
    prefetch(a + n);
    prefetch(b + n);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(ReproducibleSum& sum, Index n) const {
    sum.add_product(a[n], b[n]);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(ReproducibleSum::Batch& batch, Index n, double scale) const {
    batch.add_product(a[n], b[n], scale);
  }
};

template <class Terms> struct SumStreams {
  static constexpr int line = 8;  // values
  Terms terms;
  Index size;
  Index shares;

  Index items() const { return shares; }

  KOKKOS_FUNCTION void operator()(Index share, ReproducibleSum& sum) const {
    const Index first = size / line * share / shares * line;
    const Index end = share + 1 == shares ? size : size / line * (share + 1) / shares * line;
    Index from = first;
    // The second round takes what the first has left over to keep its streams apart.
    for (int round = 0; round < 2; ++round) {
      const Index length = stream_length(end - from);
      // The first run is short, because it will find the bins too low.
      constexpr Index longest = ReproducibleSum::Batch::capacity / Terms::streams;
      for (Index done = 0, run = 0; done < length; done += run) {
        run = Kokkos::min(done == 0 ? line : longest, length - done);
        add_run(from + done, length, run, sum);
      }
      from += Terms::streams * length;
    }
    for (Index n = from; n < end; ++n) terms.add(sum, n);
  }

private:
  /// Streams that lay a large power of two apart would compete for the same sets of each cache.
  KOKKOS_FUNCTION static Index stream_length(Index count) {
    constexpr Index period = 8192;
    constexpr Index stagger = period / Terms::streams + 512 / Terms::streams + line;
    const Index most = count / Terms::streams / line * line;
    return most < 2 * period ? most : (most - stagger) / period * period + stagger;
  }

  /// Adds `run` terms of each stream, on the guess that the bins are high enough. That is nearly
  /// always right, and leaves a loop without branches.
  KOKKOS_FUNCTION void add_run(Index first, Index apart, Index run, ReproducibleSum& sum) const {
    const Terms own = terms;
    const double scale = sum.scale();
    ReproducibleSum::Batches<line> batches;
    for (Index n = first; n < first + run; n += line) {
      for (int s = 0; s < Terms::streams; ++s) own.fetch(n + s * apart + 32 * line);
      batches.update([&](ReproducibleSum::Batch& batch, int lane) {
        SQUALL_UNROLL
        for (int s = 0; s < Terms::streams; ++s) own.add(batch, n + s * apart + lane, scale);
      });
    }
    const ReproducibleSum::Batch batch = batches.joined(static_cast<int>(Terms::streams * run));
    if (batch.terms_fit()) return sum.absorb(batch);
    for (int s = 0; s < Terms::streams; ++s) {
      for (Index n = first; n < first + run; ++n) own.add(sum, n + s * apart);
    }
  }
};

}  // namespace squall::detail
