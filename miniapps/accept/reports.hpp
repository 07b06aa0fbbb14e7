#pragma once

#include <accept/accept.hpp>
#include <accept/findings.hpp>

#include <squall/timer/timer.hpp>

#include <mutex>

namespace squall::accept {

inline constexpr const char* stopped_by_signal = "a signal stopped the run";

/// Keeps the files of a run true at every moment: they say `incomplete` until it has finished.
class Reports {
public:
  /// Collective. `checks` are those to list as skipped if the run ends without them.
  Reports(const Config& config, const Communicator& comm, std::vector<std::string> checks);

  /// Collective. Writes rank 0's findings as those of a run that has not finished, unless another
  /// rank `has_last_word`. The deputy keeps a copy, in case rank 0 is lost.
  void refresh(const Findings& findings, const std::function<bool()>& has_last_word);

  /// Every rank's device, on rank 0 and the deputy, once there has been a refresh.
  std::vector<DeviceInfo> devices() const { return latest_.devices; }

  /// Whether the findings blame anybody or anything that the files do not.
  bool lack_a_failure_of(const Findings& findings) const;

  /// The findings with their summary, and with the check `complete`. That fails if there is a
  /// reason `why_unfinished`.
  Findings concluded(Findings findings, const std::string& why_unfinished) const;

  /// Writes every file that it can, and then throws if there was one that it could not.
  void write(const Findings& concluded, const std::function<bool()>& has_last_word = {}) const;
  /// The same, but it returns whether all were written instead of throwing.
  bool try_to_write(const Findings& concluded) const;

  // For the watchdog's thread, on rank 0 or the deputy. They start from the last refresh.
  void expect_stop();
  /// Returns the exit code. No file is written after this.
  int give_up(const Blame& blame);

private:
  const Config& config_;
  Communicator comm_;
  Communicator with_deputy_;
  std::vector<std::string> checks_;
  Stopwatch watch_;
  std::size_t failures_written_ = 0;
  std::mutex mutex_;
  Findings latest_;
  std::string why_unfinished_ = "the run had not finished when this was written";
};

/// Before MPI starts: replaces the files of an earlier run by those of a run that has not begun.
/// A file that cannot be replaced is removed, and one that is also an input is left alone.
/// Returns the name under which the earlier JSON report is kept, if there was one.
std::string retire_old_reports(const Settings& settings, const Launch& launch);

}  // namespace squall::accept
