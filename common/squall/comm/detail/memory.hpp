#pragma once

// app/probe/memory.hpp has the contracts of these two, which the layers below it need as well.

#include <squall/comm/communicator.hpp>

namespace squall::detail {

Communicator ranks_on_device(const Communicator& comm);
void require_bytes(const Communicator& comm, const std::string& what, double device_bytes,
                   double host_bytes);

}  // namespace squall::detail
