#pragma once

#include <ucontext.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace squall::test {

/// Runs a GPU's teams on one host thread, at their real sizes. Each thread of a team is a
/// coroutine, which runs until its next barrier. They take turns in rising order in one team and in
/// falling order in the next, so a kernel that lacks a barrier, or trusts in lock step, reads stale
/// values.
class SimulatedTeams {
public:
  /// The part of a Kokkos team member that the kernels use.
  struct Member {
    SimulatedTeams* teams;
    int thread;
    mutable std::size_t taken = 0;  ///< of the scratch memory

    int league_rank() const { return teams->team_; }
    int team_rank() const { return thread; }
    void team_barrier() const { swapcontext(&teams->threads_[thread], &teams->scheduler_); }
    const Member& team_shmem() const { return *this; }
    void* get_shmem(std::size_t bytes) const {
      taken += bytes;
      return &teams->scratch_.at(taken - 1) + 1 - bytes;
    }
  };

  SimulatedTeams(int team_size, std::size_t scratch_bytes)
      : threads_(team_size), stacks_(new char[team_size * stack_bytes]), scratch_(scratch_bytes) {}

  /// Returns false if the threads of some team do not meet the same number of barriers.
  bool run(int teams, const std::function<void(const Member&)>& kernel) {
    const auto size = static_cast<int>(threads_.size());
    kernel_ = &kernel;
    running = this;
    for (team_ = 0; team_ < teams; ++team_) {
      scratch_.assign(scratch_.size(), std::byte{0xff});  // Every number in it is then a NaN.
      for (int thread = 0; thread < size; ++thread) prepare(thread);
      for (finished_ = 0; finished_ == 0;) {
        for (int turn = 0; turn < size; ++turn) resume(team_ % 2 == 0 ? turn : size - 1 - turn);
      }
      if (finished_ != size) break;
    }
    running = nullptr;
    return team_ == teams;
  }

private:
  static constexpr std::size_t stack_bytes = std::size_t{1} << 16;
  static inline SimulatedTeams* running = nullptr;  // makecontext() cannot pass a pointer.

  static void start(int thread) {
    (*running->kernel_)({running, thread});
    ++running->finished_;
  }

  void prepare(int thread) {
    ucontext_t& context = threads_[thread];
    getcontext(&context);
    context.uc_stack = {
        .ss_sp = &stacks_[thread * stack_bytes], .ss_flags = 0, .ss_size = stack_bytes};
    context.uc_link = &scheduler_;
    makecontext(&context, reinterpret_cast<void (*)()>(start), 1, thread);
  }

  void resume(int thread) { swapcontext(&scheduler_, &threads_[thread]); }

  ucontext_t scheduler_{};
  std::vector<ucontext_t> threads_;
  std::unique_ptr<char[]> stacks_;
  std::vector<std::byte> scratch_;
  const std::function<void(const Member&)>* kernel_ = nullptr;
  int team_ = 0;
  int finished_ = 0;
};

}  // namespace squall::test
