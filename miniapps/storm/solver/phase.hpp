#pragma once

#include <squall/timer/device_timer.hpp>

namespace squall::storm {

/// Queues one part of a step under its timer, such as advection, sound or halos.
template <class Work>
void phase(const DefaultExec& exec, std::string_view timer, const Work& work) {
  const DeviceTimer timing(timer, exec);
  work();
}

}  // namespace squall::storm
