#include <accept/judging/answers.hpp>

#include <accept/judging/detectors.hpp>

#include <squall/runtime/error.hpp>

namespace squall::accept {

void WrongAnswers::judge(const std::string& workload, const std::vector<Measurement>& by_rank,
                         std::optional<std::uint64_t> known) {
  std::vector<std::uint64_t> digests;
  digests.reserve(by_rank.size());
  for (const Measurement& measurement : by_rank) digests.push_back(measurement.digest);
  for (const auto& [rank, reason] : find_dissenters(digests, known))
    reasons_.emplace(rank, text(workload, " has ", reason));
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (!by_rank[rank].passed) reasons_.emplace(rank, workload + " fails its own checks");
  }
}

void WrongAnswers::judge_repeat(const std::string& workload,
                                const std::vector<Measurement>& by_rank,
                                const std::vector<Measurement>& earlier) {
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    if (by_rank[rank].digest != earlier[rank].digest)
      reasons_.emplace(rank, workload + " gives another digest when it is repeated");
  }
}

}  // namespace squall::accept
