#pragma once

#include <squall/comm/communicator.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace squall::detail {

/// A thread on each rank that writes files while the rank goes on, one job after the other. A job
/// may call MPI on ranks(), and nothing of Kokkos. After one has failed, the rest are dropped.
class BackgroundWriter {
public:
  /// Whether MPI allows such a thread on this rank.
  static bool is_possible();

  /// Collective. The thread may run on any of these cores.
  BackgroundWriter(const Communicator& comm, const std::vector<int>& cores);
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  /// Finishes the jobs.
  ~BackgroundWriter();

  /// The same ranks, for files that the jobs use. Another thread may use them while there is no
  /// job.
  const Communicator& ranks() const { return ranks_; }

  /// All ranks must add the same jobs.
  void add(std::function<void()> job);
  std::size_t jobs() const;
  /// Waits until there is no job.
  void wait() const;
  /// The same, and then throws the error of one that has failed. The writer then works again.
  void finish();
  /// Collective. Does that only if a job has failed on some rank, and so seldom waits.
  void check();

  /// Waits for all the writers of this process, unless the caller is one. PnetCDF has one table of
  /// the open files, so only one thread at a time may open or close any.
  static void wait_for_all();

private:
  void work();

  Communicator comm_;
  Communicator ranks_;
  std::deque<std::function<void()>> jobs_;  // the first is running
  std::string failure_;
  bool is_shared_ = false;  // whether every rank has that failure
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace squall::detail
