#include <accept/probes.hpp>

#include <squall/comm/halo.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/digest.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {
namespace {

struct Pattern {
  Array<std::uint64_t*> words;
  std::uint64_t seed;
  std::uint64_t invert = 0;

  KOKKOS_FUNCTION std::uint64_t at(Index n) const { return scramble(scramble(seed) + n) ^ invert; }
  KOKKOS_FUNCTION void operator()(Index n) const { words(n) = at(n); }
  KOKKOS_FUNCTION void operator()(Index n, Index& wrong) const {
    wrong += words(n) != at(n) ? 1 : 0;
  }

  void write(const std::string& label) const { parallel_for(label, words.size(), *this); }
  Index count_wrong() const {
    Index wrong = 0;
    parallel_reduce("squall::accept::compare", words.size(), *this, wrong);
    return wrong;
  }
};

}  // namespace

std::int64_t test_memory(double bytes, std::uint64_t seed) {
  Pattern pattern{
      Array<std::uint64_t*>(uninitialized("squall::accept::memory"), static_cast<Index>(bytes / 8)),
      seed};
  Index wrong = 0;
  for (int pass = 0; pass < 2; ++pass, pattern.invert = ~pattern.invert) {
    pattern.write("squall::accept::fill");
    wrong += pattern.count_wrong();
  }
  return wrong;
}

LinkResult test_link(const Communicator& comm, HaloPath path, int distance, std::int64_t words,
                     int repeats) {
  const int to = (comm.rank() + distance) % comm.size();
  const int from = (comm.rank() + comm.size() - distance) % comm.size();
  const Array<std::uint64_t*> outgoing(uninitialized("squall::accept::halo::outgoing"), words);
  const Array<std::uint64_t*> incoming(uninitialized("squall::accept::halo::incoming"), words);
  HaloExchange exchange(comm, path, outgoing, {{to, 0, {0, words}}}, incoming,
                        {{from, 0, {0, words}}});

  LinkResult result{INFINITY, false};
  for (int repeat = 0; repeat < repeats; ++repeat) {
    Pattern{outgoing, digest_bits(repeat, comm.rank())}.write("squall::accept::halo::pack");
    fence_device();
    comm.barrier();
    const Stopwatch watch;
    exchange.start();
    exchange.finish();
    fence_device();
    result.seconds = std::min(result.seconds, watch.seconds());
    result.corrupt =
        Pattern{incoming, digest_bits(repeat, from)}.count_wrong() > 0 || result.corrupt;
  }
  return result;
}

}  // namespace squall::accept
