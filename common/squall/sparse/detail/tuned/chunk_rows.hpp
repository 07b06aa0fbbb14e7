#pragma once

// The product of chunks for CPUs, which has no use for runs of columns. One core cannot keep enough
// loads in flight by itself, so it asks for memory well ahead. The additions of a row wait for each
// other, so it sums two long rows side by side.

#include <squall/sparse/detail/tuned/chunk_product.hpp>

namespace squall::sparse {

struct ChunkRows : ChunkProduct {
  using ChunkProduct::ChunkProduct;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Chunk chunk = chunks[number];
    if (chunk.is_narrow) {
      multiply<std::uint16_t>(chunk);
    } else {
      multiply<int>(chunk);
    }
  }

private:
  template <class Stored> struct Terms {
    const double* values;
    const Stored* indices;
    const double* x;

    KOKKOS_FORCEINLINE_FUNCTION double add(double sum, Index n) const {
      return Kokkos::fma(values[n], x[indices[n]], sum);
    }
    KOKKOS_FORCEINLINE_FUNCTION void look_ahead(Index n) const {
      prefetch(values + n + 512);
      prefetch(indices + n + chunk_entries);
    }

    KOKKOS_FORCEINLINE_FUNCTION double sum(Index n, Index end, double sum = 0) const {
      for (; n + 8 <= end; n += 8) {
        look_ahead(n);
        SQUALL_UNROLL
        for (int k = 0; k < 8; ++k) sum = add(sum, n + k);
      }
      look_ahead(n);
      for (; n < end; ++n) sum = add(sum, n);
      return sum;
    }

    /// The sums from `a` to `b` and from `b` to `end`.
    KOKKOS_FORCEINLINE_FUNCTION void two_sums(Index a, Index b, Index end, double* sums) const {
      double first = 0;
      double second = 0;
      Index n = 0;
      for (const Index both = Kokkos::min(b - a, end - b); n + 8 <= both; n += 8) {
        look_ahead(a + n);
        look_ahead(b + n);
        SQUALL_UNROLL
        for (int k = 0; k < 8; ++k) {
          first = add(first, a + n + k);
          second = add(second, b + n + k);
        }
      }
      sums[0] = sum(a + n, b, first);
      sums[1] = sum(b + n, end, second);
    }

    /// Fills `sums` with those of the pieces from `begin` to `end`, and 0 after them.
    KOKKOS_FUNCTION void pieces(int begin, int end, double (&sums)[chunk_pieces]) const {
      for (int n = 0; n < chunk_pieces; n += 2) {
        const auto at = [&](int piece) { return Kokkos::min(begin + piece * piece_length, end); };
        two_sums(at(n), at(n + 1), at(n + 2), sums + n);
      }
    }
  };

  template <class Stored> KOKKOS_FUNCTION void multiply(const Chunk& chunk) const {
    const Terms<Stored> terms{values + chunk.first_value,
                              part_of<Stored>(chunk, chunk.indices_at()),
                              x + (chunk.entries > 0 ? chunk.base : 0)};
    if (chunk.rows == 0) return multiply_giant_part(terms, chunk);
    const auto* const ends = part_of<std::uint16_t>(chunk, chunk.ends_at());
    double* const out = y + chunk.first_row;
    int row = 0;
    int begin = 0;
    if (!chunk.has_long_rows && chunk.entries >= 12 * chunk.rows) {
      for (; row + 2 <= chunk.rows; begin = ends[row + 1], row += 2)
        terms.two_sums(begin, ends[row], ends[row + 1], out + row);
    }
    for (; row < chunk.rows; begin = ends[row++]) {
      const int end = ends[row];
      out[row] = end - begin <= piece_length ? terms.sum(begin, end) : long_row(terms, begin, end);
    }
  }

  template <class Stored>
  __attribute__((noinline)) KOKKOS_FUNCTION static double long_row(const Terms<Stored>& terms,
                                                                   int begin, int end) {
    double sums[chunk_pieces];
    terms.pieces(begin, end, sums);
    double total = 0;
    for (const double sum : sums) total += sum;
    return total;
  }

  template <class Stored>
  KOKKOS_FUNCTION void multiply_giant_part(const Terms<Stored>& terms, const Chunk& chunk) const {
    const GiantPart part = giant_parts[chunk.first_row];
    double sums[chunk_pieces];
    terms.pieces(0, chunk.entries, sums);
    if (!hand_in(part, sums)) return;
    double total = 0;
    for (int n = 0; n < join_chains; ++n) total += chain(part, n);
    y[part.row] = total;
  }
};

}  // namespace squall::sparse
