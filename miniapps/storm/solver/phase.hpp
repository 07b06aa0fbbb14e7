#pragma once

#include <squall/runtime/traits.hpp>
#include <squall/timer/timer.hpp>

namespace squall::storm {

/// Runs one part of a step under its timer: advection, sound, water, physics or halos.
template <class Work>
void phase(const DefaultExec& exec, std::string_view timer, const Work& work) {
  static const std::string label = "squall::storm::phase";
  const ScopedTimer timing(timer, Fence::no);
  work();
  exec.fence(label);
}

}  // namespace squall::storm
