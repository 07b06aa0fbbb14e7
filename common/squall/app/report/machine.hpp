#pragma once

#include <squall/app/report/launch.hpp>
#include <squall/app/report/result.hpp>
#include <squall/comm/gpu_aware.hpp>
#include <squall/runtime/device.hpp>

#include <optional>
#include <string>
#include <vector>

namespace squall {

/// Where a run took place, and with what.
struct Machine {
  std::vector<DeviceInfo> ranks;  ///< on rank 0 alone
  HaloChoice halo;
  Launch launch{};
  bool loops_back = false;  ///< as in Communicator
  bool is_virtual = false;
  std::optional<double>
      busy_cores{};  ///< the processor time of all ranks, for each second of the job

  /// The name of each host, once.
  std::vector<std::string> hosts() const;
  /// The program's version, commit, state of the source, compiler and flags, and the versions of
  /// Kokkos, MPI and PnetCDF.
  static Fields build();
  /// The first five of those for Squall's library.
  static Fields library_build();
};

/// A launch on these ranks, with their hosts as a list that a scheduler accepts.
Fields run_fields(const Launch& launch, const std::vector<DeviceInfo>& ranks);

/// Collective.
Machine describe_machine(const Communicator& comm, GpuAwareMode mode);

/// Collective. Every rank's device on rank 0.
std::vector<DeviceInfo> gather_devices(const Communicator& comm);

/// The name by which the scheduler knows this node, or an empty string.
std::string scheduler_node_name();

/// Where several nodes have one host name, gives each the scheduler's name for it, or else adds its
/// first rank. `first_ranks` has, for each rank, the first that shares memory with it.
void tell_hosts_apart(std::vector<DeviceInfo>& devices, const std::vector<std::string>& names,
                      const std::vector<int>& first_ranks);

/// Core numbers in short, as in "0-3,8".
std::string cores_text(const std::vector<int>& cores);

/// The program's version and commit, and Squall's if the program is not one of its own.
std::string version_text();

}  // namespace squall
