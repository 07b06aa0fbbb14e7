#pragma once

namespace squall {

/// While one exists, SIGTERM and SIGUSR1 ask the run to stop instead of ending the process.
/// A run should not look here, but at its Context, which a Job connects to this.
class StopSignal {
public:
  StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;
  ~StopSignal();

  /// Whether this process has been asked. The ranks must still agree among themselves.
  static bool received();
};

}  // namespace squall
