// All-reduce and all-to-all over all ranks, with every word checked. They run in host memory, and
// in the GPU's through NCCL, and through MPI if it takes that.

#include <accept/judging/links.hpp>
#include <accept/phases/phase.hpp>
#include <accept/probes.hpp>

#include <squall/math/digest.hpp>
#include <squall/math/median.hpp>

namespace squall::accept {
namespace {

using Message = std::vector<std::uint64_t>;

/// The trials of both collectives in one kind of memory, and the wrong data that they have met.
struct Collectives {
  const Communicator& comm;
  Memory memory;
  const DeviceMessages* nccl;  ///< null for MPI
  bool wrong_sum = false;
  std::set<int> bad_senders{};

  /// What arrives for `outgoing`, and the slowest rank's time for one call.
  std::pair<Message, double> run(
      Message outgoing, const std::function<void(std::uint64_t*, std::uint64_t*)>& call) const {
    // The ranks leave a barrier at times that differ by more than one short call takes.
    const int calls = std::ssize(outgoing) <= comm.size() ? 10 : 1;
    Message incoming(outgoing.size());
    double seconds = 0;
    with_words_in(memory, outgoing, [&](std::uint64_t* from) {
      with_words_in(memory, incoming, [&](std::uint64_t* to) {
        comm.barrier();
        const Communicator::Waiting waiting(comm);
        const Stopwatch watch;
        for (int n = 0; n < calls; ++n) call(from, to);
        if (nccl != nullptr) fence_device();
        seconds = watch.seconds() / calls;
      });
    });
    return {std::move(incoming), comm.max(seconds)};
  }

  /// Rank r gives r + 1 times each term, so the sum is known.
  double try_all_reduce(std::int64_t words, std::uint64_t seed) {
    const std::uint64_t ranks = comm.size();
    Message terms(words);
    for (std::int64_t n = 0; n < words; ++n) terms[n] = digest_bits(n, seed) * (comm.rank() + 1);
    const auto [sums, seconds] = run(std::move(terms), [&](auto* from, auto* to) {
      if (nccl != nullptr) return nccl->all_reduce(from, to, words);
      check_mpi(MPI_Allreduce(from, to, mpi_count(words), MPI_UINT64_T, MPI_SUM, comm.get()),
                "MPI_Allreduce");
    });
    for (std::int64_t n = 0; n < words; ++n)
      wrong_sum = wrong_sum || sums[n] != digest_bits(n, seed) * (ranks * (ranks + 1) / 2);
    return seconds;
  }

  /// Every rank sends `words` to every rank.
  double try_all_to_all(std::int64_t words, std::uint64_t seed) {
    const auto word = [&](int from, std::int64_t place) {
      return digest_bits(place, digest_bits(from, seed));
    };
    Message outgoing(words * comm.size());
    for (std::int64_t n = 0; n < std::ssize(outgoing); ++n) outgoing[n] = word(comm.rank(), n);
    const auto [incoming, seconds] = run(std::move(outgoing), [&](auto* from, auto* to) {
      if (nccl != nullptr) return nccl->all_to_all(from, to, words);
      const int count = mpi_count(words);
      check_mpi(MPI_Alltoall(from, count, MPI_UINT64_T, to, count, MPI_UINT64_T, comm.get()),
                "MPI_Alltoall");
    });
    for (int from = 0; from < comm.size(); ++from) {
      for (std::int64_t n = 0; n < words; ++n) {
        if (incoming[from * words + n] != word(from, comm.rank() * words + n))
          bad_senders.insert(from);
      }
    }
    return seconds;
  }
};

/// Collective. The median times of five trials, with the smallest and with the largest messages.
Fields measure_collectives(const PhaseContext& context, Collectives& trials,
                           const std::string& prefix) {
  constexpr std::int64_t large = 1 << 19;
  const int ranks = context.comm.size();
  Fields metrics;
  for (const std::int64_t words : {std::int64_t{1}, std::int64_t{1} << 10, large}) {
    const std::int64_t each = std::max<std::int64_t>(1, words / ranks);
    std::vector<double> reduce;
    std::vector<double> transpose;
    for (std::uint64_t repeat = 0; repeat < 5; ++repeat) {
      context.begin("collectives");
      reduce.push_back(trials.try_all_reduce(words, repeat));
      transpose.push_back(trials.try_all_to_all(each, repeat));
    }
    if (words == 1) {
      metrics.emplace_back(prefix + "all_reduce_latency_seconds", median(reduce));
      metrics.emplace_back(prefix + "all_to_all_latency_seconds", median(transpose));
    } else if (words == large) {
      metrics.emplace_back(prefix + "all_reduce_bytes_per_second", 8 * large / median(reduce));
      metrics.emplace_back(prefix + "all_to_all_bytes_per_second",
                           8 * static_cast<double>(each * ranks) / median(transpose));
    }
  }
  return metrics;
}

/// Collective. A wrong term spoils the sum of every rank, so only a lone wrong sum is traced.
Blame blame_collectives(const PhaseContext& context, const std::set<int>& bad_senders,
                        bool wrong_sum) {
  constexpr std::size_t enough = 8;
  std::vector<int> senders(bad_senders.begin(), bad_senders.end());
  senders.resize(std::min(senders.size(), enough));
  const std::vector<std::vector<int>> by_receiver = context.comm.gather(senders);
  const Found wrong_sums = context.gather_suspects(wrong_sum, "an all-reduce gives a wrong sum");
  std::vector<RankPair> corrupt;
  for (int to = 0; to < std::ssize(by_receiver); ++to) {
    for (const int from : by_receiver[to]) corrupt.emplace_back(from, to);
  }
  if (!corrupt.empty()) return blame_common_end(corrupt);
  if (wrong_sums.size() == 1) return {wrong_sums};
  if (wrong_sums.empty()) return {};
  return {.doubts = {{wrong_sums[0].second}}};
}

void check_collectives(const PhaseContext& context, const std::string& prefix, Memory memory,
                       const DeviceMessages* nccl = nullptr) {
  Collectives trials{context.comm, memory, nccl};
  context.measure_to_limits("collectives",
                            [&] { return measure_collectives(context, trials, prefix); });
  context.findings.set_check(prefix + "collectives",
                             blame_collectives(context, trials.bad_senders, trials.wrong_sum));
}

}  // namespace

void run_nccl_collectives(const PhaseContext& context, const DeviceMessages& nccl) {
  check_collectives(context, "nccl_", Memory::device, &nccl);
}

void run_collectives(const PhaseContext& context) {
  const Communicator& comm = context.comm;
  Findings& findings = context.findings;
  if (comm.size() == 1) return findings.skip_check("collectives", "one rank has no links");
  const ScopedTimer timer("collectives");
  context.console.line("all-reduce and all-to-all");
  check_collectives(context, "", Memory::host);
  if (context.plan.gpu && comm.halo_path() == HaloPath::direct)
    return check_collectives(context, "device_", Memory::device);
  findings.skip_check("device_collectives", context.plan.gpu
                                                ? "MPI is not handed the GPU's memory"
                                                : "the kernels run in the host's own memory");
}

}  // namespace squall::accept
