#include <squall/app/probe/limits.hpp>

#include <squall/array/array.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/median.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

#include <algorithm>
#include <atomic>
#include <vector>

namespace squall {
namespace detail {

struct alignas(16) Pair {
  double first;
  double second;
};

}  // namespace detail
namespace {

using detail::Pair;

struct Copy {
  Array<Pair*> to;
  Array<Pair*> from;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = from(i); }
};

struct Fill {
  Array<Pair*> to;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = {static_cast<double>(i), 0.1}; }
};

/// Reads several distant streams at once, since a single one does not keep a core's memory busy.
/// Their bits are only joined by exclusive-or, which a compiler may reorder and so vectorise.
template <int Streams> struct Read {
  static constexpr Index run = ExecTraits<>::is_gpu ? 1 : 128;
  Array<Pair*> from;
  Index stream_length;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Pair* const first = from.data() + item * run;
    std::uint64_t left = 0;
    std::uint64_t right = 0;
    for (Index n = 0; n < run; ++n) {
      SQUALL_UNROLL
      for (int stream = 0; stream < Streams; ++stream) {
        const Pair& pair = first[stream * stream_length + n];
        left ^= __builtin_bit_cast(std::uint64_t, pair.first);
        right ^= __builtin_bit_cast(std::uint64_t, pair.second);
      }
    }
    if (left == 1 && right == 2) from(0).second = 0;  // It never is, but the reads must stay.
  }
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

/// The calls that are timed together, so that the clock and the fence hardly count.
int batch_for(double bytes) {
  return static_cast<int>(
      std::clamp((ExecTraits<>::is_gpu ? 4e9 : 3e7) / std::max(bytes, 1.0), 1.0, 50.0));
}

/// The time of one call in the fastest batch. Noise only ever adds to it.
template <class Work> double least_seconds(double duration, int batch, const Work& work) {
  const Stopwatch whole;
  double least = HUGE_VAL;
  for (int repeat = 0; repeat < 3 || whole.seconds() < duration; ++repeat) {
    fence_device();
    const Stopwatch watch;
    for (int i = 0; i < batch; ++i) work();
    fence_device();
    least = std::min(least, watch.seconds() / batch);
  }
  return least;
}

constexpr Index fewest_pairs = 1024;

template <int Streams> double best_read(const Array<Pair*>& from, Index pairs, double seconds) {
  // An odd number of runs keeps the streams out of each other's cache sets.
  const Index items = (pairs / Streams / Read<Streams>::run - 1) | 1;
  const Read<Streams> kernel{from, items * Read<Streams>::run};
  const auto bytes = static_cast<double>(sizeof(Pair) * Streams * kernel.stream_length);
  return bytes / least_seconds(seconds, batch_for(bytes),
                               [&] { parallel_for("squall::probe::read", items, kernel); });
}

std::atomic<std::int64_t> launches = 0;

}  // namespace

struct BandwidthProbe::Memory {
  Array<Pair*> pairs;
};

BandwidthProbe::BandwidthProbe(double bytes) {
  const Index pairs = std::max(fewest_pairs, static_cast<Index>(bytes / sizeof(Pair)));
  memory_ =
      std::make_shared<Memory>(Memory{Array<Pair*>(uninitialized("squall::probe::memory"), pairs)});
  parallel_for("squall::probe::fill", pairs, Fill{memory_->pairs});
}

double BandwidthProbe::best(Access access, double bytes, double seconds) const {
  const Array<Pair*>& all = memory_->pairs;
  const Index pairs = std::clamp(static_cast<Index>(bytes / sizeof(Pair)), fewest_pairs,
                                 static_cast<Index>(all.size()));
  if (access == Access::reading)
    return std::max(best_read<4>(all, pairs, seconds / 2), best_read<8>(all, pairs, seconds / 2));
  const Index half = pairs / 64 * 32;  // A GPU wants both halves aligned.
  const Copy kernel{Array<Pair*>(all.data() + half, half), all};
  const auto moved = static_cast<double>(2 * sizeof(Pair) * half);
  return moved / least_seconds(seconds, batch_for(moved),
                               [&] { parallel_for("squall::probe::copy", half, kernel); });
}

double launch_seconds() {
  const Index items = ExecTraits<>::is_gpu ? 256 : DefaultExec().concurrency();
  const Fill kernel{Array<Pair*>(uninitialized("squall::probe::memory"), items)};
  return least_seconds(0, ExecTraits<>::is_gpu ? 100 : 20,
                       [&] { parallel_for("squall::probe::launch", items, kernel); });
}

std::optional<double> count_launches(const std::function<void()>& work) {
  namespace Tools = Kokkos::Tools::Experimental;
  if (Kokkos::Tools::profileLibraryLoaded()) {
    work();
    return std::nullopt;
  }
  const auto listen = [](Kokkos::Tools::beginFunction callback) {
    Tools::set_begin_parallel_for_callback(callback);
    Tools::set_begin_parallel_reduce_callback(callback);
    Tools::set_begin_parallel_scan_callback(callback);
  };
  const std::int64_t before = launches;
  listen([](const char*, std::uint32_t, std::uint64_t*) { ++launches; });
  try {
    work();
  } catch (...) {
    listen(nullptr);
    throw;
  }
  listen(nullptr);
  return static_cast<double>(launches - before);
}

double copy_bandwidth(double bytes, int repeats) {
  const Index pairs = std::max<Index>(1, static_cast<Index>(bytes / (2 * sizeof(Pair))));
  const Array<Pair*> from(uninitialized("squall::probe::from"), pairs);
  const Array<Pair*> to(uninitialized("squall::probe::to"), pairs);
  parallel_for("squall::probe::fill", pairs, Fill{from});
  const int batch = batch_for(bytes);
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
