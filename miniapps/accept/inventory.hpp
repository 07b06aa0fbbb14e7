#pragma once

// What each host consists of: its hardware, firmware and software.

#include <accept/findings.hpp>

#include <squall/comm/communicator.hpp>

#include <filesystem>

namespace squall::accept {

/// This host's cores, memory, firmware and adapters. `root` is the folder that holds /proc and
/// /sys. What they do not say is left out.
Fields describe_host(const std::filesystem::path& root = "/");

/// Those of the variables that steer MPI which are set. They come from a list of known names, since
/// any other may hold a secret.
Fields mpi_variables();

/// Collective. On rank 0, a row for each host that begins with its name.
Rows gather_inventory(const Communicator& comm, const std::vector<DeviceInfo>& devices);

}  // namespace squall::accept
