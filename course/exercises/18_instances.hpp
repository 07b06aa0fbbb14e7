#pragma once

#include <Kokkos_Core.hpp>

namespace squall::lesson {

/// `edges(instance)` and `interior(instance)` each queue a kernel, and `send()` passes on what the
/// edges' kernel has made. Let the messages leave while the interior is still being computed.
/// Both kernels must have ended when the step returns.
template <class Instance, class Edges, class Interior, class Send>
void overlapped_step(const Instance& first, [[maybe_unused]] const Instance& second,
                     const Edges& edges, const Interior& interior, const Send& send) {
  edges(first);
  interior(first);
  Kokkos::fence("lesson::all");
  send();
}

}  // namespace squall::lesson
