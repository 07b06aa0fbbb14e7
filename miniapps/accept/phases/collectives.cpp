// All-reduce and all-to-all over all ranks, in host memory, with every word checked.

#include <accept/judging/links.hpp>
#include <accept/phases/phase.hpp>

#include <squall/math/digest.hpp>

#include <cmath>

namespace squall::accept {
namespace {

using Message = std::vector<std::uint64_t>;

/// The time of the slowest rank.
double time_collective(const Communicator& comm, const std::function<void()>& call) {
  comm.barrier();
  const Stopwatch watch;
  call();
  return comm.max(watch.seconds());
}

/// Rank r gives r + 1 times each term, so the sum is known.
double try_all_reduce(const Communicator& comm, std::int64_t words, std::uint64_t seed,
                      bool& wrong) {
  const std::uint64_t ranks = comm.size();
  Message values(words);
  for (std::int64_t n = 0; n < words; ++n) values[n] = digest_bits(n, seed) * (comm.rank() + 1);
  const double seconds = time_collective(comm, [&] { comm.sum_each(values); });
  for (std::int64_t n = 0; n < words; ++n)
    wrong = wrong || values[n] != digest_bits(n, seed) * (ranks * (ranks + 1) / 2);
  return seconds;
}

/// Every rank sends `words` to every rank.
double try_all_to_all(const Communicator& comm, std::int64_t words, std::uint64_t seed,
                      std::set<int>& bad_senders) {
  const auto word = [&](int from, std::int64_t place) {
    return digest_bits(place, digest_bits(from, seed));
  };
  Message outgoing(words * comm.size());
  Message incoming(outgoing.size());
  for (std::int64_t n = 0; n < std::ssize(outgoing); ++n) outgoing[n] = word(comm.rank(), n);
  const double seconds = time_collective(comm, [&] {
    const Communicator::Waiting waiting(comm);
    check_mpi(MPI_Alltoall(outgoing.data(), mpi_count(words), MPI_UINT64_T, incoming.data(),
                           mpi_count(words), MPI_UINT64_T, comm.get()),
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
  return wrong_sums.empty() ? Blame{} : Blame{.doubts = {{wrong_sums[0].second}}};
}

}  // namespace

void run_collectives(const PhaseContext& context) {
  const Communicator& comm = context.comm;
  Findings& findings = context.findings;
  if (comm.size() == 1) return findings.skip_check("collectives", "one rank has no links");
  const ScopedTimer timer("collectives");
  context.console.line("all-reduce and all-to-all");
  bool wrong_sum = false;
  std::set<int> bad_senders;
  constexpr std::int64_t large = 1 << 19;
  for (const std::int64_t words : {std::int64_t{1}, std::int64_t{1} << 10, large}) {
    const std::int64_t each = std::max<std::int64_t>(1, words / comm.size());
    double reduce = INFINITY;
    double transpose = INFINITY;
    for (std::uint64_t repeat = 0; repeat < 5; ++repeat) {
      context.begin("collectives");
      reduce = std::min(reduce, try_all_reduce(comm, words, repeat, wrong_sum));
      transpose = std::min(transpose, try_all_to_all(comm, each, repeat, bad_senders));
    }
    if (words == 1) {
      findings.metrics.emplace_back("all_reduce_latency_seconds", reduce);
      findings.metrics.emplace_back("all_to_all_latency_seconds", transpose);
    } else if (words == large) {
      findings.metrics.emplace_back("all_reduce_bytes_per_second", 8 * large / reduce);
      findings.metrics.emplace_back("all_to_all_bytes_per_second",
                                    8 * static_cast<double>(each * comm.size()) / transpose);
    }
  }
  findings.set_check("collectives", blame_collectives(context, bad_senders, wrong_sum));
}

}  // namespace squall::accept
