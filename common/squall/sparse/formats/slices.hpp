#pragma once

// The sliced format of the `sell` and `tuned` variants.
//
// A slice has 32 lanes, and each lane sums one row, one entry in each step. Values are stored step
// by step, so neighbouring lanes read neighbouring memory. A product runs at the speed of memory,
// so the only way to win is to store the columns in fewer bytes, and a slice does so where it can.
// A lane adds its entries in the order of their global columns, whatever the encoding or the split.

#include <squall/sparse/ghosts.hpp>

namespace squall::sparse {

inline constexpr int slice_lanes = 32;

/// `tuned` cuts longer rows into pieces of this length, which are summed apart and then together.
inline constexpr int piece_length = 128;

enum class Encoding : std::uint8_t {
  diagonal,  ///< column = base + lane, which takes no bytes
  narrow,    ///< column = base + a 16-bit offset
  wide,      ///< a 32-bit column
};

struct alignas(8) Step {
  int base;
  std::uint32_t lanes;  ///< a bit for each lane that has an entry; padding is never multiplied
};

struct alignas(16) Slice {
  int first_step;
  int steps;
  int first_index;  ///< in `narrow` or `wide`, counted in steps
  int target;       ///< the first of 32 consecutive rows, or ~n for the n-th 32 of `targets`
};

struct LongRow {
  int row;
  int first_piece;
  int pieces;
};

struct Slices {
  std::vector<Slice> slices[3];  ///< by Encoding
  std::vector<Step> steps;
  std::vector<double> values;
  std::vector<std::uint16_t> narrow;
  std::vector<int> wide;
  std::vector<int>
      targets;  ///< a row, or ~n for piece n. There is no piece 0: ~0 marks an idle lane.
  std::vector<LongRow> long_rows;
  /// If not empty, `wide` indexes a copy of x in which these columns come in this order.
  std::vector<int> popular;
  int pieces = 1;
  std::int64_t window = 0;  ///< the rows within which lanes were sorted by length

  /// What was chosen, in words.
  std::string description() const;
};

/// Slices the given rows. Unless `tuned`, this is plain SELL-32-256 with 32-bit columns.
Slices make_slices(const Matrix& matrix, const Ghosts& ghosts, const std::vector<int>& rows,
                   bool tuned);

}  // namespace squall::sparse
