#include <checks/trial.hpp>
#include <checks/watch.hpp>

#include <2_layouts.hpp>

namespace squall::lesson {

/// Stands in for an Array_F<double**> on the host, and counts the accesses that go to the element
/// after the one that the same thread touched last.
struct CountingGrid {
  Array_F<double**, Kokkos::HostSpace> values;
  int* steps_along_memory;

  std::size_t extent(int d) const { return values.extent(d); }
  int extent_int(int d) const { return values.extent_int(d); }

  KOKKOS_FUNCTION double& operator()(Index i, Index j) const {
    double& element = values(i, j);
    KOKKOS_IF_ON_HOST((note(&element);))
    return element;
  }

  void note(const double* element) const {
    thread_local const double* previous = nullptr;
    if (element - 1 == previous) Kokkos::atomic_inc(steps_along_memory);
    previous = element;
  }
};

void check_layouts(Dice& dice) {
  const int first = dice.between(40, 60);
  const int second = dice.between(70, 90);
  const std::vector<double> ones(static_cast<std::size_t>(first) * second, 1);
  const Array_F<double**> a("a", first, second);
  const Activity activity = watch([&] { add_one(DefaultExec(), a); });
  require(activity.count("for") == 1, "it needs one parallel loop");
  require_near(to_vector(a), ones, 0, "not every element got 1 added once");

  int steps = 0;
  const Array_F<double**, Kokkos::HostSpace> on_host("a", first, second);
  add_one(Kokkos::DefaultHostExecutionSpace(), CountingGrid{on_host, &steps});
  require(2 * steps > first * second, "only ", steps, " of ", first * second,
          " iterations go on to the next element in memory. The last loop must drive the first "
          "index of an Array_F");
}

const bool has_layouts = add_check(2, check_layouts);

}  // namespace squall::lesson
