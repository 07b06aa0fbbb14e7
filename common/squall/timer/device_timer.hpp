#pragma once

#include <squall/runtime/traits.hpp>
#include <squall/timer/timer.hpp>

namespace squall {

/// Times the work that is queued on an instance during its lifetime. With CUDA and HIP it uses the
/// device's events, so the host does not wait, and the time is added when the device has got there.
/// Whatever reads the timers waits for that. With SYCL it ends with a fence.
class DeviceTimer {
public:
  /// It nests like any other timer. The instance must outlive it.
  DeviceTimer(std::string_view label, const DefaultExec& exec);
  DeviceTimer(const DeviceTimer&) = delete;
  DeviceTimer& operator=(const DeviceTimer&) = delete;
  ~DeviceTimer();

private:
  const DefaultExec& exec_;
  std::size_t depth_;
};

}  // namespace squall
