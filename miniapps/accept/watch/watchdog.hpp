#pragma once

#include <accept/watch/heartbeat_folder.hpp>
#include <accept/watch/ticker.hpp>

#include <squall/app/context.hpp>
#include <squall/timer/timer.hpp>

namespace squall::accept {

/// The rank that writes the last report if rank 0 cannot. It is as a rule on another host.
inline int deputy_of(const Communicator& comm) { return comm.size() - 1; }

/// Notices a rank that has died or hangs, and names it. A thread on each rank notes in the
/// HeartbeatFolder how far that rank has come, and never calls MPI. Rank 0 and its deputy read the
/// notes when the job stands still, when a SocketHolder gives notice, and when a signal comes,
/// which is how some launchers end a job that has lost a rank.
class Watchdog {
public:
  /// Each of these is called from the watchdog's thread.
  struct Actions {
    /// Writes the last report, and returns the code with which the process is then ended.
    std::function<int(const Blame&)> give_up;
    /// On rank 0, when a signal has come and no rank is missing. The job may be killed soon.
    std::function<void()> expect_stop;
  };

  /// Collective. `devices` are those of all ranks, on rank 0 and its deputy.
  Watchdog(const Context& context, std::vector<DeviceInfo> devices, double seconds,
           Actions actions);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// This rank begins the next piece of work. A stall in one that `uses_files` is no rank's fault.
  void begin(const std::string& work, bool uses_files = false);

  /// A long piece of work is still going on.
  void tick();

  /// This rank cannot go on, and the others do not know.
  void confess(const std::string& error);

  /// Whether another rank has given the job up, and written the last report.
  bool has_given_up() const { return heartbeats_.is_closed(); }

  /// Collective. Ends the watch.
  void dismiss();

private:
  Note present_note();
  void watch();
  void look_for_the_dead();
  void look_for_the_stuck(const Note& own);
  [[noreturn]] void give_up(const Blame& blame);

  Context context_;
  std::vector<DeviceInfo> devices_;
  double seconds_;
  Actions actions_;
  HeartbeatFolder heartbeats_;

  std::mutex mutex_;
  Note note_;
  std::uint64_t waits_before_piece_ = 0;

  // These belong to the thread.
  Position seen_;
  Stopwatch since_progress_;
  Stopwatch since_note_;
  Stopwatch since_look_;
  Stopwatch since_notice_;
  Sightings first_look_;
  bool stopping_ = false;

  std::optional<Ticker> ticker_;
};

}  // namespace squall::accept
