#include <squall/squall.hpp>

#include <iostream>

namespace yakl = squall;

int main(int argc, char** argv) try {
  const yakl::ScopeGuard guard(argc, argv);
  yakl::init();
  const yakl::Array_F<int*> a("a", {-1, 3});
  yakl::parallel_for_F(
      YAKL_AUTO_LABEL(), yakl::Bounds_F<1>({-1, 3}), KOKKOS_LAMBDA(int i) { a(i) = i * i; });
  return yakl::intrinsics::sum(a) == 15 ? 0 : 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
