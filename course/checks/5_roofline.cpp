#include <checks/trial.hpp>

#include <5_roofline.hpp>

namespace squall::lesson {

void check_roofline(Dice& dice) {
  for (int round = 0; round < 100; ++round) {
    const std::vector<double> given = dice.numbers(4, 1, 100);
    const double arithmetic = given[0] / given[2];
    const double traffic = given[1] / given[3];
    const double found = least_seconds(given[0], given[1], given[2], given[3]);
    const auto is = [&](double seconds) { return std::abs(found - seconds) <= 1e-12 * seconds; };
    require(is(std::max(arithmetic, traffic)), "where the arithmetic takes ", arithmetic,
            " s and the memory traffic ", traffic, " s, it gives ", found, " s. ",
            is(arithmetic + traffic)        ? "The two can overlap"
            : is(arithmetic) || is(traffic) ? "The kernel must wait for the slower of the two"
                                            : "Each time is an amount divided by its own rate");
  }
}

const bool has_roofline = add_check(5, check_roofline);

}  // namespace squall::lesson
