#pragma once

#include <squall/comm/communicator.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace squall {

/// The values of `--gpu-aware`.
enum class GpuAwareMode : std::uint8_t { automatic, on, off };

/// The way that halos will travel, and why, in words.
struct HaloChoice {
  HaloPath path;
  std::string reason;
};

/// What one rank knows about its MPI library.
struct MpiFacts {
  std::string backend;        ///< as backend_name() gives it
  std::string library;        ///< from MPI_Get_library_version
  std::optional<bool> query;  ///< the library's own answer, if it has a safe way to ask
  std::function<std::string(const char*)> variable;  ///< reads the environment; empty if unset
};

/// One rank's choice. When in doubt it stages, since a wrong guess the other way is a crash.
/// Throws if `mode` is `on` and the library says that it cannot, or its support is switched off.
HaloChoice judge_mpi(const MpiFacts& facts, GpuAwareMode mode);

/// Collective. The path is direct only if every rank finds it so.
HaloChoice choose_halo_path(const Communicator& comm, GpuAwareMode mode);

/// The first line of the MPI library's description of itself.
std::string mpi_library();

}  // namespace squall
