// The experiments of the lessons: squall-lesson NAME. Those of lessons 0, 10 to 12 and 17 are plain
// Kokkos.

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/timer/timer.hpp>

// A packaged Kokkos is built for no processor in particular, so its packs would have one lane.
#if defined(__AVX2__) && defined(__FMA__) && !defined(KOKKOS_ARCH_AVX2) && \
    !defined(KOKKOS_ARCH_AVX512XEON) && !defined(SQUALL_GPU_BUILD)
#define KOKKOS_ARCH_AVX2
#endif
#include <Kokkos_SIMD.hpp>

#include <iostream>
#include <map>

namespace squall::lesson {

constexpr int n = 4096;
using Line = Kokkos::View<double*>;
using Square = Kokkos::View<double**, Kokkos::LayoutRight>;

template <class Work>
void show(const std::string& name, const Work& work, Fence fence = Fence::yes) {
  constexpr int repeats = 5;
  work();
  timer_start(name);
  for (int repeat = 0; repeat < repeats; ++repeat) work();
  timer_stop(name, fence);
  std::cout << name << ": " << 1e3 * timer_get_last_duration(name) / repeats << " ms\n";
  timer_reset();
}

void add_one(const Line& x) {
  Kokkos::parallel_for("add one", x.size(), KOKKOS_LAMBDA(int i) { x(i) += 1; });
}

void mirrors() {
  const Line x("x", n * n);
  const auto mirror = Kokkos::create_mirror_view(x);
  show("the kernel", [&] { add_one(x); });
  show("a copy to the mirror", [&] { Kokkos::deep_copy(mirror, x); });
}

void along_rows(const Array<double**>& a) {
  parallel_for("along", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) { a(j, i) += 1; });
}

void down_columns(const Array<double**>& a) {
  parallel_for("across", Bounds<2>(n, n), KOKKOS_LAMBDA(int j, int i) { a(i, j) += 1; });
}

void layouts() {
  const Array<double**> a("a", n, n);
  show("along memory", [&] { along_rows(a); });
  show("across memory", [&] { down_columns(a); });
}

void pool() {
  show("pooled", [] { Array<double*>(uninitialized("t"), n * n) = 1; });
  show("plain", [] { Kokkos::deep_copy(Line(uninitialized("t"), n * n), 1); });
}

void fences() {
  const Array<double**> a("a", n, n);
  show("without a fence", [&] { along_rows(a); }, Fence::no);
  show("with a fence", [&] { along_rows(a); });
}

void transpose_directly(const Square& a, const Square& b) {
  Kokkos::parallel_for(
      "direct", n * n, KOKKOS_LAMBDA(int p) { b(p / n, p % n) = a(p % n, p / n); });
}

/// Each team reads a tile along memory, and writes it along memory. Only the copy in scratch is
/// read across, and its one spare column keeps a GPU's threads on different banks.
void transpose_by_tiles(const Square& a, const Square& b) {
  constexpr int side = 32;
  using Tile = Kokkos::View<double[side][side + 1], Kokkos::LayoutRight,
                            Kokkos::DefaultExecutionSpace::scratch_memory_space>;
  using Policy = Kokkos::TeamPolicy<>;
  Policy policy((n / side) * (n / side), Kokkos::AUTO);
  policy.set_scratch_size(0, Kokkos::PerTeam(Tile::shmem_size()));
  Kokkos::parallel_for(
      "tiles", policy, KOKKOS_LAMBDA(const Policy::member_type& team) {
        const int j = team.league_rank() / (n / side) * side;
        const int i = team.league_rank() % (n / side) * side;
        const Tile tile(team.team_scratch(0));
        const auto points = Kokkos::TeamThreadRange(team, side * side);
        Kokkos::parallel_for(
            points, [&](int p) { tile(p / side, p % side) = a(i + p / side, j + p % side); });
        team.team_barrier();
        Kokkos::parallel_for(
            points, [&](int p) { b(j + p / side, i + p % side) = tile(p % side, p / side); });
      });
}

void scratch() {
  const Square a("a", n, n);
  const Square b("b", n, n);
  show("direct", [&] { transpose_directly(a, b); });
  show("through scratch", [&] { transpose_by_tiles(a, b); });
}

void running_sums(const Line& in, const Line& out) {
  Kokkos::parallel_scan(
      "scan", in.size(), KOKKOS_LAMBDA(int i, double& before, bool is_final) {
        if (is_final) out(i) = before;
        before += in(i);
      });
}

void scans() {
  const Line in("in", n * n);
  const Line out("out", n * n);
  show("copy", [&] { Kokkos::deep_copy(out, in); });
  show("scan", [&] { running_sums(in, out); });
}

/// A hundred steps of the logistic map for each element. `Pack` is a double or a pack of them.
template <class Pack> KOKKOS_FUNCTION Pack iterated(Pack x) {
  for (int step = 0; step < 100; ++step) x = Pack(3.9) * x * (Pack(1.0) - x);
  return x;
}

using Pack = Kokkos::Experimental::simd<double>;

void iterate_doubles(const Line& x) {
  Kokkos::parallel_for("doubles", x.size(), KOKKOS_LAMBDA(int i) { x(i) = iterated(x(i)); });
}

void iterate_packs(const Line& x) {
  Kokkos::parallel_for(
      "packs", x.size() / Pack::size(), KOKKOS_LAMBDA(int i) {
        double* const first = &x(i * Pack::size());
        const Pack result = iterated(Pack(first, Kokkos::Experimental::simd_flag_default));
        for (int lane = 0; lane < int{Pack::size()}; ++lane) first[lane] = result[lane];
      });
}

void simd() {
  const Line x("x", 1 << 20);
  Kokkos::deep_copy(x, 0.3);
  std::cout << "lanes: " << Pack::size() << '\n';
  show("doubles", [&] { iterate_doubles(x); });
  show("packs", [&] { iterate_packs(x); });
}

template <Kokkos::Iterate Order> void add_by_tiles(const Square& a, int rows, int columns) {
  const Kokkos::MDRangePolicy<Kokkos::Rank<2, Order, Order>> loops({0, 0}, {n, n}, {rows, columns});
  Kokkos::parallel_for("tiles", loops, KOKKOS_LAMBDA(int j, int i) { a(j, i) += 1; });
}

void ranges() {
  const Square a("a", n, n);
  show("Right, tiles of 2 x 128", [&] { add_by_tiles<Kokkos::Iterate::Right>(a, 2, 128); });
  show("Left, tiles of 128 x 2", [&] { add_by_tiles<Kokkos::Iterate::Left>(a, 128, 2); });
}

}  // namespace squall::lesson

int main(int argc, char** argv) try {
  using namespace squall::lesson;
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  const squall::KokkosGuard guard(argc, argv);
  const std::map<std::string, void (*)()> experiments{
      {"mirrors", mirrors}, {"layouts", layouts}, {"pool", pool}, {"fences", fences},
      {"scratch", scratch}, {"scans", scans},     {"simd", simd}, {"ranges", ranges}};
  squall::require(argc == 2 && experiments.contains(argv[1]),
                  "usage: squall-lesson mirrors|layouts|pool|fences|scratch|scans|simd|ranges");
  experiments.at(argv[1])();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
