#pragma once

// Streamed rows, for any structure. A chunk is up to 1024 consecutive entries: some whole rows, or
// a part of a giant row that no chunk could hold. Its values keep their order and need no padding.
// A product runs at the speed of memory, so the only way to win is to store the columns in fewer
// bytes, and each chunk does so as far as its own structure allows.

#include <squall/sparse/detail/tuned/device_rows.hpp>

namespace squall::sparse {

inline constexpr int chunk_entries = 1024;
inline constexpr int chunk_pieces = chunk_entries / piece_length;

/// Which of 32 entries begin a run of consecutive columns, and how many runs began before them.
struct alignas(8) RunMarks {
  std::uint32_t starts;
  std::uint32_t earlier;
};

/// Some entries of a chunk.
struct alignas(4) Stretch {
  std::uint16_t begin;
  std::uint16_t end;
};

/// The structure of a chunk is a row of bytes, which holds these one after the other:
///   - if it `has_long_rows`, the pieces of those but their first. At most one begins among each
///     128 entries, so they have eight places. Those that are not used are empty;
///   - if it `has_runs`, the RunMarks of its entries;
///   - its indices, of 16 bits if it `is_narrow` and else of 32. An entry's column is `base` plus
///     its index. With runs there is one index for each run, and the entry's own number is added;
///   - where each of its rows ends.
struct alignas(16) Chunk {
  Index first_value;
  Index first_byte;
  int first_row;  ///< or for a part of a giant row, the number of its GiantPart
  int base;
  std::uint16_t rows;  ///< 0 for a part of a giant row
  std::uint16_t entries;
  std::uint16_t indices;
  bool has_long_rows : 1;
  bool has_runs : 1;
  bool is_narrow : 1;
  bool has_ghosts : 1;

  // Where the parts of its structure begin, in bytes.
  KOKKOS_FUNCTION int marks_at() const {
    return has_long_rows ? chunk_pieces * sizeof(Stretch) : 0;
  }
  KOKKOS_FUNCTION int indices_at() const {
    return marks_at() + (has_runs ? (entries + 31) / 32 * static_cast<int>(sizeof(RunMarks)) : 0);
  }
  KOKKOS_FUNCTION int ends_at() const { return indices_at() + indices * (is_narrow ? 2 : 4); }
  KOKKOS_FUNCTION int bytes() const { return (ends_at() + 2 * rows + 31) / 32 * 32; }
};

/// A part of a giant row. Its pieces wait in memory until the last part has come.
struct alignas(16) GiantPart {
  int row;
  int first_piece;  ///< of the row; a multiple of chunk_pieces
  int pieces;       ///< of the row
  int own_piece;    ///< the first of this part
};

struct Chunks {
  PartedList<Chunk> chunks;
  Array<double*> values;
  Array<std::uint64_t*> structure;
  Array<const GiantPart*> giant_parts;
  Array<double*> pieces;  ///< of giant rows
  Array<int*>
      arrivals;  ///< how many parts of each have come, by its first part; 0 between products
  Index entries = 0;
  Index narrow_entries = 0;
  Index entries_in_runs = 0;
  Index scattered_entries = 0;  ///< in chunks with long rows and far columns, as a graph has them

  /// Takes these rows. Runs of columns cost a second load, and are looked for only `with_runs`.
  Chunks(const Source& source, const RowsView& rows, const std::vector<Interval>& taken,
         bool with_runs);

  double bytes() const;
};

}  // namespace squall::sparse
