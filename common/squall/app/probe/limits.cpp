#include <squall/app/probe/limits.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/detail/median.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <vector>

namespace squall {
namespace {

struct alignas(16) Pair {
  double first;
  double second;
};

struct Copy {
  Array<Pair*> to;
  Array<Pair*> from;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = from(i); }
};

struct Fill {
  Array<Pair*> to;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = {static_cast<double>(i), 0.1}; }
};

/// Enough chains in each thread to fill the pipelines of a CPU's vector units, or of a GPU. The
/// loop over lanes is innermost and long in the body: GCC 14 and Clang make scalar code of a
/// simpler nest, which measures a tenth of the rate or less.
struct MultiplyAdd {
  static constexpr int lanes = ExecTraits<>::is_gpu ? 1 : 32;
  static constexpr int chains = ExecTraits<>::is_gpu ? 8 : 12;
  static constexpr int depth = 64;
  static constexpr int rounds = 32;
  static constexpr int count = lanes * chains * depth * rounds;
  Array<double*> results;
  double factor;

  KOKKOS_FUNCTION void operator()(Index item) const {
    double values[chains * lanes];
    for (int n = 0; n < chains * lanes; ++n) values[n] = static_cast<double>(item + n);
    const double own_factor = factor;
    for (int round = 0; round < rounds; ++round) {
      for (int lane = 0; lane < lanes; ++lane) lengthen<depth>(values + lane, own_factor);
    }
    double sum = 0;
    for (const double value : values) sum += value;
    results(item) = sum;
  }

  /// Adds `Links` multiply-adds to each chain of a lane, in straight-line code.
  template <int Links> KOKKOS_FORCEINLINE_FUNCTION static void lengthen(double* lane, double by) {
    if constexpr (Links > 1) {
      lengthen<Links / 2>(lane, by);
      lengthen<Links / 2>(lane, by);
    } else {
      SQUALL_UNROLL
      for (int n = 0; n < chains * lanes; n += lanes) lane[n] = Kokkos::fma(lane[n], by, 0.25);
    }
  }
};

template <class Work> double median_seconds(int repeats, int batch, const Work& work) {
  work();
  std::vector<double> seconds;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    fence_device();
    const Stopwatch watch;
    for (int i = 0; i < batch; ++i) work();
    fence_device();
    seconds.push_back(watch.seconds() / batch);
  }
  return median(seconds);
}

}  // namespace

double copy_bandwidth(double bytes, int repeats) {
  const Index pairs = std::max<Index>(1, static_cast<Index>(bytes / (2 * sizeof(Pair))));
  const Array<Pair*> from(uninitialized("squall::probe::from"), pairs);
  const Array<Pair*> to(uninitialized("squall::probe::to"), pairs);
  parallel_for("squall::probe::fill", pairs, Fill{from});
  const auto batch = static_cast<int>(
      std::clamp((ExecTraits<>::is_gpu ? 4e9 : 3e7) / std::max(bytes, 1.0), 1.0, 50.0));
  return 2.0 * sizeof(Pair) * static_cast<double>(pairs) / median_seconds(repeats, batch, [&] {
           parallel_for("squall::probe::copy", pairs, Copy{to, from});
         });
}

double multiply_add_rate() {
  const Index items = Index{DefaultExec().concurrency()} * (ExecTraits<>::is_gpu ? 4 : 8);
  const MultiplyAdd kernel{Array<double*>(uninitialized("squall::probe::results"), items), 0.75};
  return 2.0 * MultiplyAdd::count * static_cast<double>(items) /
         median_seconds(5, 1, [&] { parallel_for("squall::probe::multiply_add", items, kernel); });
}

}  // namespace squall
