// Misuses the library in the way that its argument names, in a process of its own.

#include <squall/array/array.hpp>
#include <squall/array/array_f.hpp>
#include <squall/launch/launch.hpp>
#include <squall/timer/timer.hpp>

#include <iostream>

void write_past_the_end() {
  const squall::Array_F<int**> grid("grid", 3, {-2, 2});
  squall::parallel_for(1, KOKKOS_LAMBDA(int i) { grid(1, i + 3) = 1; });
  Kokkos::fence();
}

int main(int argc, char** argv) try {
  const std::string what = argc > 1 ? argv[1] : "";
  if (what == "before") const squall::Array<int*> array("early", 1);
  squall::Array<int*> survivor;
  {
    const squall::KokkosGuard outer;
    {
      const squall::KokkosGuard inner;
    }
    const squall::ScopedTimer timer("after the inner guard");
    if (what == "outlives") survivor = squall::Array<int*>("survivor", 1);
    if (what == "bounds") write_past_the_end();
  }
  if (what == "after") const squall::Array<int*> array("late", 1);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
