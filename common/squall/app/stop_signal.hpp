#pragma once

namespace squall {

/// While one exists, SIGTERM and SIGUSR1 ask the run to stop instead of ending the process.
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
