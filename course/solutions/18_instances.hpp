#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// `edges(instance)` and `interior(instance)` each queue a kernel, and `send()` passes on what the
/// edges' kernel has made. Let the messages leave while the interior is still being computed.
/// Both kernels must have ended when the step returns.
template <class Instance, class Edges, class Interior, class Send>
void overlapped_step(const Instance& first, const Instance& second, const Edges& edges,
                     const Interior& interior, const Send& send) {
  edges(first);
  interior(second);
  first.fence("lesson::edges");
  send();
  second.fence("lesson::interior");
}

}  // namespace squall::lesson
