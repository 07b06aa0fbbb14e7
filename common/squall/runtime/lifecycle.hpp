#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace squall {

/// Pool settings for init(). What is left unset comes from the GATOR_* variables, then defaults.
struct InitConfig {
  std::optional<bool> pool_enabled;
  std::optional<std::size_t> pool_size_mb;
  std::optional<std::size_t> pool_block_bytes;

  /// Each sets one member, and returns this object so that calls can be chained.
  InitConfig& set_pool_enabled(bool enabled) {
    pool_enabled = enabled;
    return *this;
  }
  InitConfig& set_pool_size_mb(std::size_t megabytes) {
    pool_size_mb = megabytes;
    return *this;
  }
  InitConfig& set_pool_block_bytes(std::size_t bytes) {
    pool_block_bytes = bytes;
    return *this;
  }
};

/// Starts the library with chosen settings. Optional: first use starts it with the defaults.
/// Does nothing while the library is running. Kokkos must be running.
void init(const InitConfig& config = {});

/// Prints the timers and gives back the pool's memory. Optional: Kokkos::finalize() does it too.
void finalize();

/// True from init() or first use until finalize().
bool is_initialized();

/// Starts Kokkos unless somebody has, and ends only what it started.
class KokkosGuard {
public:
  /// With a command line, Kokkos takes its own flags from that.
  KokkosGuard();
  KokkosGuard(int& argc, char** argv);
  KokkosGuard(const KokkosGuard&) = delete;
  KokkosGuard& operator=(const KokkosGuard&) = delete;
  ~KokkosGuard();

private:
  bool owner_;
};

namespace detail {

/// Throws, naming `what` and `label`, unless Kokkos is running.
void require_kokkos(std::string_view what, std::string_view label);

/// Starts the library if need be, has `stop` called at the next finalize(), and returns the
/// settings. The argument of `stop` says whether Kokkos itself is ending.
InitConfig start_service(void (*stop)(bool kokkos_ends));

}  // namespace detail
}  // namespace squall
