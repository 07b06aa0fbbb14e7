// The launcher, array creation and the pool, each beside its alternatives.

#include "baselines.hpp"
#include "race.hpp"

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>

#include <iostream>
#include <random>

namespace squall::benchmark {

struct Average {
  Array<const double***> in;
  Array<double***> out;

  KOKKOS_FUNCTION void operator()(int k, int j, int i) const {
    out(k, j, i) = (in(k, j, i) + in(k, j, i - 1) + in(k, j, i + 1) + in(k, j - 1, i) +
                    in(k, j + 1, i) + in(k - 1, j, i) + in(k + 1, j, i)) *
                   (1.0 / 7);
  }
};

struct AverageByDivision {
  Average average;
  std::size_t n;

  KOKKOS_FUNCTION void operator()(std::size_t flat) const {
    average(static_cast<int>(flat / (n * n)) + 1, static_cast<int>(flat / n % n) + 1,
            static_cast<int>(flat % n) + 1);
  }
};

void stencils(int n) {
  const Array<double***> in(uninitialized("in"), n, n, n);
  const Average average{in, Array<double***>("out", n, n, n)};
  parallel_for(
      in.size(), KOKKOS_LAMBDA(Index i) { in.data()[i] = static_cast<double>(scramble(i) >> 40); });
  const auto inner = static_cast<std::size_t>(n - 2);
  const Kokkos::MDRangePolicy<Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>> box(
      {1, 1, 1}, {n - 1, n - 1, n - 1});
  race(text("seven-point stencil on ", n, "^3"),
       {{"squall::parallel_for",
         [&] { parallel_for("stencil", Bounds<3>({1, n - 2}, {1, n - 2}, {1, n - 2}), average); }},
        {"hand-written", [&] { baseline::stencil(in.data(), average.out.data(), n); }},
        {"MDRangePolicy", [&] { Kokkos::parallel_for("stencil", box, average); }},
        {"flat range with divisions",
         [&] {
           Kokkos::parallel_for("stencil", inner * inner * inner,
                                AverageByDivision{average, inner});
         }}},
       ExecTraits<>::is_gpu ? 20 : 4);
}

void creation() {
  constexpr int count = (1 << 20) / sizeof(double);
  race("create and destroy an uninitialised 1 MiB array",
       {{"squall::Array", [] { const Array<double*> array(uninitialized("array"), count); }},
        {"Kokkos::View", [] { const Kokkos::View<double*> view(uninitialized("view"), count); }}},
       200);
}

/// A pool of its own with `count` live blocks of mixed sizes, and holes between them.
class Crowd {
public:
  explicit Crowd(std::size_t count)
      : pool_({}, {[](std::size_t bytes) { return std::malloc(bytes); },
                   [](void* memory, std::size_t) { std::free(memory); }, [] {}}),
        live_(count) {
    for (void*& block : live_) block = allocate();
    for (std::size_t n = 0; n < 2 * count; ++n) replace_any();
  }

  void borrow() { pool_.release(allocate(), "block"); }

  void replace_any() {
    void*& block = live_[random_() % live_.size()];
    pool_.release(block, "block");
    block = allocate();
  }

private:
  void* allocate() { return pool_.allocate(1 + random_() % 8192, "block"); }

  std::minstd_rand random_{1};
  Pool pool_;
  std::vector<void*> live_;
};

void crowding() {
  Crowd few(100);
  Crowd many(100'000);
  race(
      "allocate a block and free it",
      {{"100 live blocks", [&] { few.borrow(); }}, {"100,000 live blocks", [&] { many.borrow(); }}},
      200'000);
  race("free a random block and allocate another",
       {{"100 live blocks", [&] { few.replace_any(); }},
        {"100,000 live blocks", [&] { many.replace_any(); }}},
       200'000);
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::KokkosGuard guard(argc, argv);
  squall::benchmark::creation();
  squall::benchmark::stencils(squall::ExecTraits<>::is_gpu ? 514 : 258);
  squall::benchmark::crowding();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
