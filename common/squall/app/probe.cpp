#include <squall/app/probe.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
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

/// Enough chains in each thread to fill the pipelines of a CPU's vector units, or of a GPU.
struct MultiplyAdd {
  static constexpr int chains = ExecTraits<>::is_gpu ? 8 : 48;
  static constexpr int length = 2048;
  Array<double*> results;
  double factor;

  KOKKOS_FUNCTION void operator()(Index item) const {
    double values[chains];
    for (int c = 0; c < chains; ++c) values[c] = static_cast<double>(item + c);
    for (int step = 0; step < length; ++step) {
      for (double& value : values) value = Kokkos::fma(value, factor, 0.25);
    }
    double sum = 0;
    for (const double value : values) sum += value;
    results(item) = sum;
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
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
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
  const Index items = Index{DefaultExec().concurrency()} * (ExecTraits<>::is_gpu ? 4 : 64);
  const MultiplyAdd kernel{Array<double*>(uninitialized("squall::probe::results"), items), 0.75};
  return 2.0 * MultiplyAdd::chains * MultiplyAdd::length * static_cast<double>(items) /
         median_seconds(5, 1, [&] { parallel_for("squall::probe::multiply_add", items, kernel); });
}

}  // namespace squall
