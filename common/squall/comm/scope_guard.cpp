#include <squall/comm/scope_guard.hpp>

#include <squall/comm/communicator.hpp>
#include <squall/comm/timer_summary.hpp>
#include <squall/runtime/device.hpp>
#include <squall/timer/timer.hpp>

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace squall {
namespace {

bool any_set(std::initializer_list<const char*> names) {
  return std::any_of(names.begin(), names.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

bool user_chooses_device(int argc, char** argv) {
  return any_set({"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY", "KOKKOS_VISIBLE_DEVICES"}) ||
         std::any_of(argv, argv + argc, [](std::string_view word) {
           return word.starts_with("--kokkos-device-id") ||
                  word.starts_with("--kokkos-map-device-id-by");
         });
}

void share_cores([[maybe_unused]] const Communicator& node) {
#ifdef __linux__
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  int sharing = 0;
  for (cpu_set_t theirs : node.all_gather(mine)) {
    CPU_AND(&theirs, &theirs, &mine);
    sharing += CPU_COUNT(&theirs) > 0 ? 1 : 0;
  }
  if (sharing > 1 && !any_set({"OMP_NUM_THREADS"})) {
    setenv("KOKKOS_NUM_THREADS", std::to_string(std::max(1, CPU_COUNT(&mine) / sharing)).c_str(),
           0);
  }
#endif
}

}  // namespace

ScopeGuard::ScopeGuard() {
  int argc = 0;
  char* no_words[]{nullptr};
  start(argc, no_words, {});
}

ScopeGuard::ScopeGuard(int& argc, char** argv, const std::function<void()>& before_kokkos,
                       bool mpi_for_threads)
    : mpi_for_threads_(mpi_for_threads) {
  start(argc, argv, before_kokkos);
}

void ScopeGuard::start(int& argc, char** argv, const std::function<void()>& before_kokkos) {
  const bool starts_kokkos = !kokkos_is_running();
  const bool picks_device = starts_kokkos && !user_chooses_device(argc, argv);
  int running = 0;
  MPI_Initialized(&running);
  owns_mpi_ = running == 0;
  if (owns_mpi_) {
    if (const auto rank = launcher_local_rank(); rank && picks_device) choose_device(*rank);
    int provided = 0;
    check_mpi(
        MPI_Init_thread(nullptr, nullptr,
                        mpi_for_threads_ ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &provided),
        "MPI_Init_thread");
  }
  if (!starts_kokkos) return;

  // Somebody who started MPI may be making this guard on some ranks only, so MPI is not asked then.
  std::optional<int> local_rank = launcher_local_rank();
  if (owns_mpi_) {
    const Communicator node = Communicator(MPI_COMM_WORLD).node();
    share_cores(node);
    local_rank = local_rank.value_or(node.rank());
  }
  const int device = picks_device && local_rank ? choose_device(*local_rank) : -1;
  if (device >= 0) setenv("KOKKOS_DEVICE_ID", std::to_string(device).c_str(), 0);
  if (before_kokkos) before_kokkos();
  kokkos_.emplace(argc, argv);
}

ScopeGuard::~ScopeGuard() {
  if (kokkos_ && owns_mpi_ && std::uncaught_exceptions() == 0) {
    try {
      const auto timers = summarize_timers(Communicator(MPI_COMM_WORLD));
      if (!timers.empty()) std::cout << timer_table(timers) << std::flush;
    } catch (const std::exception& error) {
      std::cerr << "squall: the timers cannot be printed: " << error.what() << '\n';
    }
    timer_reset();
  }
  kokkos_.reset();
  if (owns_mpi_) MPI_Finalize();
}

}  // namespace squall
