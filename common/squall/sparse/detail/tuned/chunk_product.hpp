#pragma once

// What the kernels for chunks have in common. Stored digests fix how the pieces of a long row are
// joined: piece p goes to chain p mod 32, and the chains are then added in order. A row that fits a
// chunk has at most one piece in each chain.

#include <squall/sparse/detail/tuned/chunks.hpp>

namespace squall::sparse {

inline constexpr int join_chains = 32;

struct ChunkProduct {
  const Chunk* chunks;
  const double* values;
  const std::byte* structure;
  const GiantPart* giant_parts;
  double* pieces;
  int* arrivals;
  const double* x;
  double* y;

  ChunkProduct(const Chunks& format, Index first, const double* in, double* out)
      : chunks(format.chunks.items.data() + first),
        values(format.values.data()),
        structure(reinterpret_cast<const std::byte*>(format.structure.data())),
        giant_parts(format.giant_parts.data()),
        pieces(format.pieces.data()),
        arrivals(format.arrivals.data()),
        x(in),
        y(out) {}

  /// The part of a chunk's structure that begins at this byte.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION const T* part_of(const Chunk& chunk, int at) const {
    return reinterpret_cast<const T*>(structure + chunk.first_byte + at);
  }

  /// Stores the sums of a part's pieces, and says whether it was the last part of its row to come.
  /// Whichever is last does the same additions, so no second launch is needed, and no result
  /// depends on the timing.
  KOKKOS_FUNCTION bool hand_in(const GiantPart& part, const double* sums) const {
    for (int n = 0; n < chunk_pieces; ++n) pieces[part.own_piece + n] = sums[n];
    Kokkos::memory_fence();
    int* const count = arrivals + part.first_piece / chunk_pieces;
    if ((Kokkos::atomic_fetch_add(count, 1) + 1) * chunk_pieces < part.pieces) return false;
    Kokkos::atomic_store(count, 0);
    Kokkos::memory_fence();
    return true;
  }

  /// The sum of one chain of a giant row whose parts have all come.
  KOKKOS_FUNCTION double chain(const GiantPart& part, int number) const {
    const volatile double* const all =
        pieces + part.first_piece;  // They must not come from a cache.
    double sum = 0;
    for (int n = number; n < part.pieces; n += join_chains) sum += all[n];
    return sum;
  }
};

}  // namespace squall::sparse
