#include <accept/judging/answers.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>

namespace squall::accept {

std::vector<double> rates_of(const std::vector<Measurement>& by_rank) {
  std::vector<double> rates;
  rates.reserve(by_rank.size());
  for (const Measurement& measurement : by_rank) rates.push_back(measurement.rate);
  return rates;
}

void WrongAnswers::name_dissenters(const std::string& workload,
                                   const std::vector<Measurement>& by_rank, std::uint64_t expected,
                                   const char* source) {
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (by_rank[rank].digest == expected) continue;
    add(rank, text(workload, " has digest ", digest_text(by_rank[rank].digest), ", not ", source,
                   ' ', digest_text(expected)));
  }
}

void WrongAnswers::judge(const std::string& workload, const std::vector<Measurement>& by_rank,
                         std::uint64_t known) {
  const bool all_err_alike =
      by_rank.size() > 1 && std::all_of(by_rank.begin(), by_rank.end(), [&](const Measurement& m) {
        return m.digest != known && m.digest == by_rank[0].digest;
      });
  if (all_err_alike) {
    doubts_.emplace(workload, text(workload, " has digest ", digest_text(by_rank[0].digest),
                                   " on every rank, not the known ", digest_text(known),
                                   "; check the compiler and its flags"));
    return;
  }
  name_dissenters(workload, by_rank, known, "the known");
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!by_rank[rank].passed) add(rank, workload + " fails its own checks");
  }
}

void WrongAnswers::judge_without_known(const std::string& workload,
                                       const std::vector<Measurement>& by_rank) {
  if (2 * std::ranges::count(by_rank, false, &Measurement::passed) > std::ssize(by_rank)) {
    doubts_.emplace(workload, workload + " fails its own checks on most ranks");
    return;
  }
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!by_rank[rank].passed) add(rank, workload + " fails its own checks");
  }
  vote(workload, by_rank, {});
}

void WrongAnswers::judge_repeat(const std::string& workload,
                                const std::vector<Measurement>& by_rank,
                                const std::vector<Measurement>& earlier) {
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (by_rank[rank].digest != earlier[rank].digest)
      add(rank, workload + " gives another digest when it is repeated");
  }
}

void WrongAnswers::vote(const std::string& workload, const std::vector<Measurement>& by_rank,
                        const std::vector<int>& unreliable) {
  std::vector<std::uint64_t> votes;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!reasons_.contains(rank) && !std::binary_search(unreliable.begin(), unreliable.end(), rank))
      votes.push_back(by_rank[rank].digest);
  }
  if (votes.empty()) return;
  std::sort(votes.begin(), votes.end());
  const std::uint64_t middle = votes[votes.size() / 2];
  if (2 * std::count(votes.begin(), votes.end(), middle) > std::ssize(votes)) {
    name_dissenters(workload, by_rank, middle, "the other ranks'");
  } else {
    doubts_.emplace(workload, "the ranks disagree on " + workload + ", and none has a majority");
  }
}

Blame WrongAnswers::blame() const {
  Blame blame{{reasons_.begin(), reasons_.end()}};
  for (const auto& [workload, reason] : doubts_) blame.doubts.push_back({reason});
  return blame;
}

Blame blame_minority(const Found& failed, std::size_t ranks) {
  if (2 * failed.size() <= ranks) return {failed};
  return {.doubts = {{failed[0].second}}};
}

}  // namespace squall::accept
