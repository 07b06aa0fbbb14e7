#include <hpcg/problem/rules.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

namespace squall::hpcg {
namespace {

constexpr std::int64_t least_side = 16;
constexpr std::int64_t unit = 1 << (levels - 1);
constexpr std::int64_t most_aspect = 8;

std::int64_t rounded_up(std::int64_t side) { return (side + unit - 1) / unit * unit; }

bool is_too_flat(const Point& sides) {
  return std::ranges::max(sides) > most_aspect * std::ranges::min(sides);
}

std::optional<Point> best_box(const Point& given, std::int64_t ranks) {
  std::vector<std::int64_t> divisors;
  for (std::int64_t d = 1; d * d <= ranks; ++d) {
    if (ranks % d == 0) divisors.insert(divisors.end(), {d, ranks / d});
  }
  const auto badness = [](const Point& p) {
    return std::tuple(is_too_flat(p), p[0] * p[1] + p[1] * p[2] + p[2] * p[0], -p[0], -p[1]);
  };
  std::optional<Point> best;
  for (const std::int64_t x : divisors) {
    for (const std::int64_t y : divisors) {
      const Point box{x, y, ranks / x / y};
      const auto fits = [](std::int64_t side, std::int64_t wanted) {
        return wanted == 0 || side == wanted;
      };
      if (volume(box) == ranks && std::ranges::equal(box, given, fits) &&
          (!best || badness(box) < badness(*best)))
        best = box;
    }
  }
  return best;
}

int next_good_count(int ranks, int step) {
  while (is_too_flat(*best_box({}, ranks))) ranks += step;
  return ranks;
}

}  // namespace

std::string box_text(const Point& sides) {
  return text(sides[0], " x ", sides[1], " x ", sides[2]);
}

std::string flaw_of_side(std::int64_t side) {
  if (side < least_side)
    return text("is too small, since HPCG's extents are at least ", least_side);
  if (side % unit == 0) return "";
  return text("is no multiple of ", unit, ", which HPCG's ", levels,
              " levels need; the nearest are ", side / unit * unit, " and ", rounded_up(side));
}

void require_good_box(const Point& sides) {
  const std::int64_t longest = std::ranges::max(sides);
  require(!is_too_flat(sides), "a rank's box of ", box_text(sides),
          " points is too flat for HPCG; make its shortest side at least ",
          rounded_up((longest + most_aspect - 1) / most_aspect), ", or its longest at most ",
          most_aspect * std::ranges::min(sides));
  require(volume(sides) <= 1'000'000'000, "a rank's box of ", box_text(sides),
          " has more than 10^9 points; use more ranks, with at most 1000 x 1000 x 1000 each");
}

double bytes_needed(const Point& sides) { return 480 * static_cast<double>(volume(sides)); }

std::int64_t side_to_fill(double bytes) {
  const double side = std::ceil(std::cbrt(bytes / counted_bytes_a_row));
  return std::max(least_side, rounded_up(static_cast<std::int64_t>(side)));
}

Point arrange_ranks(const Point& given, int ranks) {
  const std::optional<Point> box = best_box(given, ranks);
  if (!box) {
    std::string asked;
    for (int d = 0; d < 3; ++d) {
      if (given[d] > 0) asked += text(asked.empty() ? "" : ", ", "np", "xyz"[d], " = ", given[d]);
    }
    fail("no box of ", ranks, ranks == 1 ? " rank" : " ranks", " has ", asked);
  }
  if (!is_too_flat(*box)) return *box;
  const Point free = *best_box({}, ranks);
  fail("a box of ", box_text(*box), " ranks is too flat for HPCG, whose longest side is at most ",
       most_aspect, " times its shortest; ",
       is_too_flat(free)
           ? text("use ", next_good_count(ranks, -1), " or ", next_good_count(ranks, 1), " ranks")
           : text("arrange them as ", box_text(free)));
}

}  // namespace squall::hpcg
