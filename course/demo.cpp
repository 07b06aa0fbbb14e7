// The experiments of lessons 2 to 4: squall-lesson layouts|pool|fences

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/timer/timer.hpp>

#include <iostream>

namespace squall::lesson {

constexpr int n = 4096;

template <class Work>
void show(const char* name, int repeats, const Work& work, Fence fence = Fence::yes) {
  work();
  timer_start(name);
  for (int repeat = 0; repeat < repeats; ++repeat) work();
  timer_stop(name, fence);
  std::cout << name << ": " << 1e6 * timer_get_last_duration(name) / repeats << " us\n";
}

void along_rows(const Array<double**>& a) {
  parallel_for("along", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) { a(j, i) += 1; });
}

void down_columns(const Array<double**>& a) {
  parallel_for("across", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) { a(i, j) += 1; });
}

void run(const std::string& experiment) {
  const Array<double**> a("a", n, n);
  if (experiment == "layouts") {
    show("along memory", 5, [&] { along_rows(a); });
    show("across memory", 5, [&] { down_columns(a); });
  } else if (experiment == "pool") {
    show("pooled temporary", 5, [] { Array<double*>(uninitialized("t"), n * n) = 1; });
    show("plain temporary", 5,
         [] { Kokkos::deep_copy(Kokkos::View<double*>(uninitialized("t"), n * n), 1); });
  } else {
    require(experiment == "fences", "usage: squall-lesson layouts|pool|fences");
    show("without a fence", 5, [&] { along_rows(a); }, Fence::no);
    show("with a fence", 5, [&] { along_rows(a); });
  }
  timer_reset();
}

}  // namespace squall::lesson

int main(int argc, char** argv) try {
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  const squall::KokkosGuard guard(argc, argv);
  squall::lesson::run(argc > 1 ? argv[1] : "");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
