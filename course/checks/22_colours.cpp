#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <22_colours.hpp>

#include <algorithm>

namespace squall::lesson {

void require_first_fit(const std::vector<std::vector<int>>& neighbours,
                       const std::vector<int>& colours) {
  require(colours.size() == neighbours.size(), "each row needs one colour");
  for (int row = 0; row < std::ssize(colours); ++row) {
    const auto earlier_has = [&](int colour) {
      return std::ranges::any_of(neighbours[row],
                                 [&](int n) { return n < row && colours[n] == colour; });
    };
    require(!earlier_has(colours[row]), "row ", row,
            " has the colour of a neighbour, so one could read "
            "the other's x while that is written. Red and black are enough only for some graphs");
    int lowest = 0;
    while (earlier_has(lowest)) ++lowest;
    require(colours[row] == lowest, "row ", row, " has colour ", colours[row],
            ", but the lowest colour that is free is ", lowest, ". Each colour costs a launch");
  }
}

void check_colours(Dice& dice) {
  const int rows = dice.between(300, 500);
  std::vector<std::vector<int>> neighbours(rows);
  for (int row = 5; row < rows; ++row) {
    for (const int other : {row - dice.between(1, 2), row - dice.between(3, 5)}) {
      neighbours[row].push_back(other);
      neighbours[other].push_back(row);
    }
  }
  const std::vector<int> colours = colour_rows(neighbours);
  require_first_fit(neighbours, colours);

  std::vector<int> starts{0};
  std::vector<int> columns;
  for (const std::vector<int>& some : neighbours) {
    columns.insert(columns.end(), some.begin(), some.end());
    starts.push_back(static_cast<int>(columns.size()));
  }
  const int count = std::ranges::max(colours) + 1;
  const std::vector<double> b = dice.numbers(rows);
  std::vector<double> expected = dice.numbers(rows);
  const auto x = view_of("x", expected);
  for (int colour = 0; colour < count; ++colour) {
    for (int row = 0; row < rows; ++row) {
      if (colours[row] != colour) continue;
      expected[row] = b[row];
      for (const int other : neighbours[row]) expected[row] += expected[other];
      expected[row] /= static_cast<double>(neighbours[row].size() + 1);
    }
  }
  const auto on_device = std::tuple(view_of("starts", starts), view_of("columns", columns),
                                    view_of("colours", colours), count, view_of("b", b), x);
  const Activity activity = watch([&] { std::apply(sweep, on_device); });
  require(activity.count("for") == count, "it needs one parallel_for for each of the ", count,
          " colours. Within one kernel, neighbours race");
  require_near(values_of(x), expected, 1e-12,
               "each kernel must relax only the rows of its colour, from colour 0 up");
}

const bool has_colours = add_check(22, check_colours);

}  // namespace squall::lesson
