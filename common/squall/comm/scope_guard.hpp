#pragma once

#include <squall/comm/detail/launcher.hpp>
#include <squall/runtime/lifecycle.hpp>

#include <functional>
#include <optional>

namespace squall {

/// Starts MPI and Kokkos unless somebody has, and ends only what it started.
///
/// Ranks on a node take different GPUs, and ranks that may run on the same cores divide them,
/// unless Kokkos's or OpenMP's own settings say otherwise. If it started Kokkos, rank 0 prints the
/// timers of all ranks at the end.
class ScopeGuard {
public:
  /// Without a command line, Kokkos reads only its environment variables.
  ScopeGuard();
  /// `before_kokkos` is called once MPI runs, if this guard is about to start Kokkos. With
  /// `mpi_for_threads` it asks for an MPI that any thread may call, so that a time loop can write
  /// its files beside its steps.
  ScopeGuard(int& argc, char** argv, const std::function<void()>& before_kokkos = {},
             bool mpi_for_threads = false);
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();

private:
  void start(int& argc, char** argv, const std::function<void()>& before_kokkos);

  bool mpi_for_threads_ = false;
  bool owns_mpi_ = false;
  std::optional<KokkosGuard> kokkos_;
};

}  // namespace squall
