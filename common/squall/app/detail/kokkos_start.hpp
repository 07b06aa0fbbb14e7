#pragma once

#include <squall/comm/scope_guard.hpp>

#include <string>
#include <vector>

namespace squall {

/// Removes the `--kokkos-*` flags from `words` and returns them.
std::vector<std::string> take_kokkos_flags(std::vector<std::string>& words);

/// Starts MPI and Kokkos in `guard`, and throws for a flag that Kokkos has not taken. Kokkos aborts
/// on a bad value of a flag or a variable. The process then prints `prefix` and Kokkos's own
/// reason, and exits with 1. Any but the first process waits a moment, so that as a rule only one
/// prints.
void start_kokkos(std::optional<ScopeGuard>& guard, char* program, std::vector<std::string> flags,
                  const std::string& prefix, bool is_first, bool mpi_for_threads);

}  // namespace squall
