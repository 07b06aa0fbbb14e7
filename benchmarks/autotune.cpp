// Autotuned launches beside the default, on kernels of several kinds and sizes. The default is
// entered twice, so that the gap between its two times shows the noise.

#include "race.hpp"

#include <squall/array/array.hpp>
#include <squall/launch/autotune.hpp>

#include <iostream>

namespace squall::benchmark {

template <class B, class Body>
void compare(const std::string& name, const B& bounds, const Body& body) {
  const auto usual = [&] { parallel_for(name, bounds, body); };
  const auto tuned = [&] { autotune::parallel_for(name, bounds, body); };
  for (int call = 0; call < 50; ++call) tuned();
  const double once = time_in_turns({{"", usual}}, 1)[0];
  const auto batch = static_cast<int>(std::clamp(0.005 / once, 1.0, 1000.0));
  const std::vector<double> seconds = time_in_turns({{"", usual}, {"", tuned}, {"", usual}}, batch);
  std::printf("%-12s %10lld %12.2f %8.3f %8.3f\n", name.c_str(),
              static_cast<long long>(bounds.size()), 1e6 * seconds[0], seconds[0] / seconds[1],
              seconds[0] / seconds[2]);
}

void kernels(int n) {
  const Array<double***> a("a", n, n, n);
  const Array<double***> b("b", n, n, n);
  const Bounds<3> all(n, n, n);
  a = 0.5;
  compare("copy", all, KOKKOS_LAMBDA(int k, int j, int i) { b(k, j, i) = a(k, j, i); });
  compare("transpose", all, KOKKOS_LAMBDA(int k, int j, int i) { b(k, j, i) = a(k, i, j); });
  compare(
      "stencil", Bounds<3>({1, n - 2}, {1, n - 2}, {1, n - 2}), KOKKOS_LAMBDA(int k, int j, int i) {
        b(k, j, i) = a(k, j, i - 1) + a(k, j, i + 1) + a(k, j - 1, i) + a(k, j + 1, i) +
                     a(k - 1, j, i) + a(k + 1, j, i);
      });
  compare(
      "power", all,
      KOKKOS_LAMBDA(int k, int j, int i) { b(k, j, i) = Kokkos::pow(a(k, j, i), 1.4); });
  compare(
      "columns", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) {
        for (int k = 1; k < n; ++k) b(k, j, i) = b(k - 1, j, i) / 2 + a(k, j, i);
      });
  compare(
      "triangle", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) {
        for (int k = 0; k < j; ++k) b(0, j, i) += Kokkos::sqrt(a(k, j, i));
      });
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::KokkosGuard guard(argc, argv);
  std::printf("%-12s %10s %12s %8s %8s\n", "kernel", "points", "default, us", "tuned", "again");
  for (const int n : {16, 64, 160}) squall::benchmark::kernels(n);
  if (squall::ExecTraits<>::is_gpu) squall::benchmark::kernels(400);
  squall::autotune::print_best();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
