#pragma once

// What the checks of all lessons share. A check calls require(), whose message is the student's
// hint.

#include <squall/squall.hpp>

#include <cstdint>
#include <random>
#include <vector>

namespace squall::lesson {

/// Seeded random inputs, so that no answer can be written down in advance.
class Dice {
public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// A whole number from `least` to `most`.
  int between(int least, int most);
  /// So many numbers from `least` to `most`.
  std::vector<double> numbers(int count, double least = -1, double most = 1);
  /// The numbers from 0 to count - 1, in any order.
  std::vector<int> permutation(int count);

private:
  std::mt19937_64 engine_;
};

/// Makes `check` the check of a lesson, and returns true.
bool add_check(int lesson, void (*check)(Dice&)) noexcept;

/// Sets the hint that is printed if the answer reads or writes memory that it must not.
void if_it_crashes(const char* hint);

/// Requires that two lists of numbers agree within `tolerance`. The hint begins with `what`.
void require_near(const std::vector<double>& found, const std::vector<double>& expected,
                  double tolerance, const std::string& what);

/// A plain View on the device with these values.
template <class T> Kokkos::View<T*> view_of(const std::string& label, std::vector<T> values) {
  const Kokkos::View<T*> view(label, values.size());
  Kokkos::deep_copy(view, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

std::vector<double> values_of(const Kokkos::View<double*>& view);

}  // namespace squall::lesson
