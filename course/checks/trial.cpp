#include <checks/trial.hpp>

#include <algorithm>
#include <numeric>

namespace squall::lesson {

int Dice::between(int least, int most) {
  return std::uniform_int_distribution(least, most)(engine_);
}

std::vector<double> Dice::numbers(int count, double least, double most) {
  std::vector<double> values(count);
  for (double& value : values) value = std::uniform_real_distribution(least, most)(engine_);
  return values;
}

std::vector<int> Dice::permutation(int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), engine_);
  return order;
}

void require_near(const std::vector<double>& found, const std::vector<double>& expected,
                  double tolerance, const std::string& what) {
  require(found.size() == expected.size(), what, " (there are ", found.size(), " values, not ",
          expected.size(), ")");
  for (std::size_t i = 0; i < found.size(); ++i) {
    require(std::abs(found[i] - expected[i]) <= tolerance, what, " (element ", i, " of ",
            found.size(), " is ", found[i], ", not ", expected[i], ")");
  }
}

std::vector<double> values_of(const Kokkos::View<double*>& view) {
  std::vector<double> values(view.size());
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>(values.data(), values.size()), view);
  return values;
}

}  // namespace squall::lesson
