#pragma once

#include <squall/comm/communicator.hpp>

#include <string>

namespace squall {

/// Collective. The ranks that use the same GPU as this one. In a CPU build, those on its host.
Communicator same_device(const Communicator& comm);

/// Collective. Throws, before anything is allocated, unless this rank's bytes fit beside those of
/// the ranks that share its host and its device. `what` is the subject of the message.
void require_memory(const Communicator& comm, const std::string& what, double device_bytes,
                    double host_bytes);

}  // namespace squall
