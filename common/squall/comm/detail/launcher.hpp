#pragma once

// What the program that started this process, such as mpiexec or srun, says in the environment.

#include <optional>
#include <string>

namespace squall {

/// This process's rank, for use before MPI has started.
std::optional<int> launcher_rank();

/// This process's place among the ranks of its node, for use before MPI has started.
std::optional<int> launcher_local_rank();

/// An error message if the launcher has started several processes, although MPI's world has only
/// one. Each would then do all of the work alone. It is empty if all is well, or if the variable
/// SQUALL_INDEPENDENT is 1.
std::string launcher_mismatch(int world_size);

}  // namespace squall
