#include <checks/trial.hpp>

#include <7_rows.hpp>

namespace squall::lesson {

/// The starts of rows of which a few are long. The last ones have a single entry.
inline std::vector<Index> uneven_rows(Dice& dice, int rows) {
  std::vector<Index> starts{0};
  for (int row = 0; row < rows; ++row) {
    const bool is_long = dice.between(0, row / 4) == 0;
    starts.push_back(starts.back() + (row > rows - 20 ? 1 : dice.between(1, is_long ? 300 : 5)));
  }
  return starts;
}

void check_rows(Dice& dice) {
  for (int round = 0; round < 20; ++round) {
    const int rows = dice.between(100, 200);
    const std::vector<Index> starts = uneven_rows(dice, rows);
    const int parts = dice.between(2, 9);
    require(first_row(starts, 0, parts) == 0, "part 0 must begin at row 0");
    const Index end = first_row(starts, parts, parts);
    require(end == rows, "the part after the last begins at row ", end, " of ", rows,
            ", but the parts must cover all rows, and no more");
    for (int part = 1; part < parts; ++part) {
      const Index row = first_row(starts, part, parts);
      const Index ideal = starts.back() * part / parts;
      require(row >= 0 && row <= rows, "part ", part, " begins at row ", row, " of ", rows);
      // Either end of the row that holds the ideal cut will do.
      require(starts[std::max<Index>(row - 1, 0)] <= ideal + 1 &&
                  ideal <= starts[std::min<Index>(row + 1, rows)],
              "part ", part, " of ", parts, " begins at entry ", starts[row],
              ", but an even cut is at entry ", ideal, ". Search `starts` for it");
    }
  }
}

const bool has_rows = add_check(7, check_rows);

}  // namespace squall::lesson
