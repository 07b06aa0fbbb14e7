#include <accept/kernels/pattern.hpp>
#include <accept/probes.hpp>

#include <squall/array/transfer.hpp>
#include <squall/comm/halo.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

#include <cmath>
#include <ctime>

namespace squall::accept {
namespace {

/// Words in one kind of memory, and the execution space that works on them.
template <class Space, class ExecSpace> struct Words {
  using Exec = ExecSpace;
  Kokkos::View<std::uint64_t*, Space> view;

  Words(const std::string& label, double bytes)
      : view(uninitialized(label), static_cast<std::size_t>(bytes / 8)) {}

  Pattern<Exec> pattern(std::uint64_t seed) const {
    return {view.data(), static_cast<Index>(view.size()), seed};
  }
};

using HostExec = Kokkos::DefaultHostExecutionSpace;
using DeviceWords = Words<DeviceSpace, DefaultExec>;
using HostWords = Words<Kokkos::HostSpace, HostExec>;
using PinnedWords = Words<Kokkos::SharedHostPinnedSpace, HostExec>;

template <class Exec>
std::int64_t test_words(const Pattern<Exec>& whole, const std::function<bool()>& go_on) {
  constexpr Index slice = Index{1} << 27;
  std::int64_t wrong = 0;
  // All is written before any is read, so that two addresses of one cell cannot both be right.
  for (const std::uint64_t invert : {std::uint64_t{0}, ~std::uint64_t{0}}) {
    for (const bool writing : {true, false}) {
      for (Index first = 0; first < whole.size; first += slice) {
        const Pattern<Exec> part{whole.words + first, std::min(slice, whole.size - first),
                                 digest_bits(first, whole.seed), invert};
        if (writing) part.write("squall::accept::fill");
        if (!writing) wrong += part.count_wrong();
        if (!go_on()) return wrong;
      }
    }
  }
  return wrong;
}

template <class From, class To> std::function<Copied(std::uint64_t)> copier_of(double bytes) {
  const From from("squall::accept::copy::from", bytes);
  const To to("squall::accept::copy::to", bytes);
  return [from, to](std::uint64_t seed) {
    from.pattern(seed).write("squall::accept::copy::prepare");
    const Stopwatch watch;
    Kokkos::deep_copy(to.view, from.view);
    const double seconds = watch.seconds();
    return Copied{seconds, to.pattern(seed).count_wrong()};
  };
}

struct LinkTest {
  const Communicator& comm;
  int partner;
  std::int64_t words;
  Array<std::uint64_t*> outgoing{uninitialized("squall::accept::halo::outgoing"), words};
  Array<std::uint64_t*> incoming{uninitialized("squall::accept::halo::incoming"), words};

  Copied run(int repeats, const Communicator* together,
             const std::function<void()>& exchange) const {
    Copied result{INFINITY, 0};
    for (int repeat = 0; repeat < repeats; ++repeat) {
      Pattern<>{outgoing.data(), words, digest_bits(repeat, comm.rank())}.write(
          "squall::accept::halo::pack");
      if (together != nullptr) {
        fence_device();
        together->barrier();
      } else {
        const Communicator::Waiting until_both_are_ready(comm);
        check_mpi(MPI_Sendrecv(nullptr, 0, MPI_BYTE, partner, 1, nullptr, 0, MPI_BYTE, partner, 1,
                               comm.get(), MPI_STATUS_IGNORE),
                  "MPI_Sendrecv");
      }
      const Stopwatch watch;
      exchange();
      fence_device();
      const double seconds = watch.seconds();
      result.seconds =
          std::min(result.seconds, together != nullptr ? together->max(seconds) : seconds);
      result.wrong_words +=
          Pattern<>{incoming.data(), words, digest_bits(repeat, partner)}.count_wrong();
    }
    return result;
  }
};

double thread_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

}  // namespace

std::int64_t test_memory(Memory memory, double bytes, std::uint64_t seed,
                         const std::function<bool()>& go_on) {
  if (memory == Memory::host)
    return test_words(HostWords("squall::accept::host_memory", bytes).pattern(seed), go_on);
  return test_words(DeviceWords("squall::accept::memory", bytes).pattern(seed), go_on);
}

std::function<Copied(std::uint64_t)> make_copier(Route route, double bytes) {
  if (route == Route::to_device) return copier_of<PinnedWords, DeviceWords>(bytes);
  if (route == Route::to_host) return copier_of<DeviceWords, PinnedWords>(bytes);
  if (route == Route::within_host) return copier_of<HostWords, HostWords>(bytes);
  return copier_of<DeviceWords, DeviceWords>(bytes);
}

Copied test_link(const Communicator& comm, int partner, std::int64_t words, int repeats,
                 const Communicator* together) {
  const LinkTest test{comm, partner, words};
  const std::vector<HaloMessage> message{{partner, 0, {0, words}}};
  // Pairs meet while other ranks rest, and an exchange through NCCL needs one order on all of them.
  const HaloPath path = comm.halo_path() == HaloPath::nccl ? HaloPath::staged : comm.halo_path();
  HaloExchange exchange(comm, path, test.outgoing, message, test.incoming, message);
  return test.run(repeats, together, [&] {
    exchange.start();
    exchange.finish();
  });
}

Copied test_link(const Communicator& comm, const DeviceMessages& nccl, int partner,
                 std::int64_t words, int repeats) {
  const LinkTest test{comm, partner, words};
  return test.run(repeats, nullptr, [&] {
    const Communicator::Waiting waiting(comm);
    nccl.trade(partner, test.outgoing.data(), test.incoming.data(), words);
    fence_device();
  });
}

void with_words_in(Memory memory, std::vector<std::uint64_t>& words,
                   const std::function<void(std::uint64_t*)>& work) {
  if (memory == Memory::host) return work(words.data());
  const Array<std::uint64_t*> copy = to_device("squall::accept::collective", words);
  fence_device();
  work(copy.data());
  words = to_vector(copy);
}

double core_share() {
  const int threads = ExecTraits<>::is_gpu ? 1 : HostExec().concurrency();
  const auto spin = [](int /*thread*/, double& shares) {
    const Stopwatch watch;
    const double before = thread_seconds();
    while (watch.seconds() < 0.05) {
    }
    shares += (thread_seconds() - before) / watch.seconds();
  };
  double shares = 0;
  Kokkos::parallel_reduce("squall::accept::core_share",
                          Kokkos::RangePolicy<HostExec>(0, threads, Kokkos::ChunkSize(1)), spin,
                          shares);
  return shares / threads;
}

}  // namespace squall::accept
