#include <checks/trial.hpp>
#include <checks/watch.hpp>

// On a CPU these two would return the View itself. Here they make a copy, as they do on a GPU.
namespace Kokkos {
template <class Space, class V> auto copied_mirror(const Space& space, const V& view) {
  const auto mirror = create_mirror(space, view);
  deep_copy(mirror, view);
  return mirror;
}
}  // namespace Kokkos
#define create_mirror_view create_mirror
#define create_mirror_view_and_copy copied_mirror
#include <0_views.hpp>
#undef create_mirror_view
#undef create_mirror_view_and_copy

namespace squall::lesson {

void check_views(Dice& dice) {
  std::vector<double> expected = dice.numbers(dice.between(20'000, 30'000));
  const auto x = view_of("x", expected);
  for (double& value : expected) value *= 2;
  std::vector<double> returned;
  const Activity activity =
      watch([&] { returned = doubled(x); }, {{x.data(), x.size() * sizeof(double)}});
  require(activity.count("for") > 0, "no parallel_for ran, so the host did the work");
  require_near(values_of(x), expected, 0, "x is not doubled on the device");
  require_near(returned, expected, 0,
               "x is right, but the result is not. A mirror is filled by a deep_copy to it, after "
               "the kernel");
}

const bool has_views = add_check(0, check_views);

}  // namespace squall::lesson
