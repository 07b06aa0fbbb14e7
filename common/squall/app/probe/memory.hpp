#pragma once

#include <squall/comm/detail/memory.hpp>

#include <string>

namespace squall {

/// Collective. The ranks that use the same GPU as this one. In a CPU build, those on its host.
inline Communicator same_device(const Communicator& comm) { return detail::ranks_on_device(comm); }

/// Collective. Throws, before anything is allocated, unless this rank's bytes fit beside those of
/// the ranks that share its host and its device. `what` is the subject of the message.
inline void require_memory(const Communicator& comm, const std::string& what, double device_bytes,
                           double host_bytes) {
  detail::require_bytes(comm, what, device_bytes, host_bytes);
}

}  // namespace squall
