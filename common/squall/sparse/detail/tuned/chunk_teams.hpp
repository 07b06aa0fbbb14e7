#pragma once

// The product of chunks for GPUs. A team reads a chunk with neighbouring threads on neighbouring
// entries, and puts each value beside its entry of x in scratch memory. One thread then adds each
// row or piece in order. So memory is read at full speed, however long or unequal the rows are.

#include <squall/sparse/detail/tuned/chunk_product.hpp>

namespace squall::sparse {

struct ChunkTeams : ChunkProduct {
  using ChunkProduct::ChunkProduct;

  struct alignas(16) Term {
    double value;
    double factor;
  };
  struct Scratch {
    Term terms[chunk_entries + chunk_entries / 32];
    double later[chunk_pieces];  // the sums of the later pieces of long rows, by where they begin
    double first[chunk_pieces];  // likewise of their first pieces
    double chains[join_chains];
    bool is_last;
  };

  static constexpr int team_size = 128;
  static constexpr std::size_t scratch_bytes = sizeof(Scratch) + alignof(Scratch);

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Scratch& scratch = *aligned_team_scratch<Scratch>(team);
    const Chunk chunk = chunks[team.league_rank()];
    const int thread = team.team_rank();
    // The later pieces of long rows count as eight rows before the first.
    const int first_item = thread - (chunk.has_long_rows ? chunk_pieces : 0);
    Stretch item = first_item < chunk.rows ? stretch(chunk, first_item) : Stretch{};
    if (chunk.is_narrow) {
      load_terms<std::uint16_t>(chunk, thread, scratch);
    } else {
      load_terms<int>(chunk, thread, scratch);
    }
    team.team_barrier();

    for (int n = first_item; n < chunk.rows; n += team_size) {
      const int begin = item.begin;
      const int length = item.end - begin;
      if (n + team_size < chunk.rows) item = stretch(chunk, n + team_size);
      const double sum =
          add(scratch, begin, begin + Kokkos::min(length, piece_length + 0), gaps(chunk));
      if (n < 0) {
        scratch.later[n + chunk_pieces] = sum;
      } else if (length > piece_length) {
        scratch.first[begin / piece_length] = sum;
      } else {
        y[chunk.first_row + n] = sum;
      }
    }
    if (!chunk.has_long_rows) return;
    team.team_barrier();
    if (chunk.rows > 0) {
      join_long_rows(chunk, thread, scratch);
    } else {
      join_giant_row(team, giant_parts[chunk.first_row], scratch);
    }
  }

private:
  /// Terms lie with a gap after every 2^gaps, so that threads a row apart use different banks.
  KOKKOS_FORCEINLINE_FUNCTION static int gaps(const Chunk& chunk) {
    return chunk.has_long_rows ? 7 : 5;
  }

  /// Row n of a chunk, or for a negative n one of its later pieces.
  KOKKOS_FORCEINLINE_FUNCTION Stretch stretch(const Chunk& chunk, int n) const {
    if (n < 0) return part_of<Stretch>(chunk, 0)[n + chunk_pieces];
    const auto* const ends = part_of<std::uint16_t>(chunk, chunk.ends_at());
    return {n > 0 ? ends[n - 1] : std::uint16_t{0}, ends[n]};
  }

  /// All the loads of one kind are issued before any is used, to hide their latency.
  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION void load_terms(const Chunk& chunk, int thread,
                                              Scratch& scratch) const {
    constexpr int each = chunk_entries / team_size;
    if (chunk.entries == 0) return;
    const auto* const indices = part_of<Stored>(chunk, chunk.indices_at());
    const auto entry = [&](int e) -> unsigned {
      return Kokkos::min(thread + e * team_size, chunk.entries - 1);
    };
    double value[each];
    int column[each];
    if (chunk.has_runs) {
      RunMarks marks[each];
      SQUALL_UNROLL
      for (int e = 0; e < each; ++e)
        marks[e] = part_of<RunMarks>(chunk, chunk.marks_at())[entry(e) / 32];
      SQUALL_UNROLL
      for (int e = 0; e < each; ++e) value[e] = load_once(values + chunk.first_value + entry(e));
      SQUALL_UNROLL
      for (int e = 0; e < each; ++e) {
        const int begun =
            Kokkos::Experimental::popcount_builtin(marks[e].starts << (31 - entry(e) % 32));
        column[e] = load_once(indices + marks[e].earlier + begun - 1) + static_cast<int>(entry(e));
      }
    } else {
      SQUALL_UNROLL
      for (int e = 0; e < each; ++e) column[e] = load_once(indices + entry(e));
      SQUALL_UNROLL
      for (int e = 0; e < each; ++e) value[e] = load_once(values + chunk.first_value + entry(e));
    }
    double factor[each];
    SQUALL_UNROLL
    for (int e = 0; e < each; ++e) factor[e] = x[chunk.base + column[e]];
    SQUALL_UNROLL
    for (int e = 0; e < each; ++e) {
      const int n = thread + e * team_size;
      scratch.terms[n + (n >> gaps(chunk))] = {value[e], factor[e]};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static double add(const Scratch& scratch, int begin, int end,
                                                int gaps) {
    double sum = 0;
    SQUALL_UNROLL_BY(4)
    for (int n = begin; n < end; ++n) {
      const Term term = scratch.terms[n + (n >> gaps)];
      sum = Kokkos::fma(term.value, term.factor, sum);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void join_long_rows(const Chunk& chunk, int thread,
                                                  const Scratch& scratch) const {
    for (int n = thread; n < chunk.rows; n += team_size) {
      const Stretch row = stretch(chunk, n);
      if (row.end - row.begin <= piece_length) continue;
      double total = 0 + scratch.first[row.begin / piece_length];
      for (int begin = row.begin + piece_length; begin < row.end; begin += piece_length)
        total += scratch.later[begin / piece_length];
      y[chunk.first_row + n] = total;
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void join_giant_row(const Team& team, const GiantPart& part,
                                                  Scratch& scratch) const {
    const int thread = team.team_rank();
    if (thread == 0) scratch.is_last = hand_in(part, scratch.later);
    team.team_barrier();
    if (!scratch.is_last) return;
    if (thread < join_chains) scratch.chains[thread] = chain(part, thread);
    team.team_barrier();
    if (thread > 0) return;
    double total = 0;
    for (const double sum : scratch.chains) total += sum;
    y[part.row] = total;
  }
};

}  // namespace squall::sparse
