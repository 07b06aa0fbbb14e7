#pragma once

#include <squall/comm/communicator.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace squall::accept {

/// Notices a rank that has stopped, in two ways. Ranks report to rank 0 after each piece of
/// work, so rank 0 can name those that do not. And a thread on each rank watches that rank itself,
/// in case it is rank 0, or is held inside a call that involves others.
class Watchdog {
public:
  /// `alarm(ranks, why)` must not return. `ranks` is empty if the culprit is not known.
  using Alarm = std::function<void(const std::vector<int>&, const std::string&)>;

  Watchdog(const Communicator& comm, double seconds, Alarm alarm);
  ~Watchdog();

  /// Collective. Ends one piece of work, and begins the one called `next`. It is `alone` if it
  /// involves no other rank.
  void report_progress(const char* next, bool alone);

private:
  void watch();
  void note_progress(const char* work, bool alone);

  Communicator comm_;
  double seconds_;
  Alarm alarm_;
  std::mutex mutex_;
  std::condition_variable wake_;
  const char* work_ = "start-up";
  bool alone_ = false;
  bool done_ = false;
  std::uint64_t progress_ = 0;
  std::thread thread_;
};

}  // namespace squall::accept
