#include <squall/runtime/lifecycle.hpp>

#include <squall/runtime/error.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace squall {
namespace {

struct Library {
  std::mutex mutex;
  bool hooked = false;
  std::optional<InitConfig> config;
  std::vector<void (*)(bool)> services;
};

Library& library() {
  static auto* const instance = new Library;  // Never destroyed: exit handlers may still call in.
  return *instance;
}

void stop(bool kokkos_ends) {
  std::unique_lock lock(library().mutex);
  library().config.reset();
  const auto services = library().services;
  lock.unlock();
  for (auto* const service : services) service(kokkos_ends);
}

void start(const InitConfig& config) {
  if (!library().hooked) Kokkos::push_finalize_hook([] { stop(true); });
  library().hooked = true;
  if (!library().config) library().config = config;
}

bool kokkos_is_idle() {
  require(!Kokkos::is_finalized(), "Kokkos has ended, and cannot be started again");
  return !Kokkos::is_initialized();
}

}  // namespace

void init(const InitConfig& config) {
  detail::require_kokkos("call", "squall::init");
  const std::scoped_lock lock(library().mutex);
  start(config);
}

void finalize() { stop(false); }

bool is_initialized() {
  const std::scoped_lock lock(library().mutex);
  return library().config.has_value();
}

KokkosGuard::KokkosGuard() : owner_(kokkos_is_idle()) {
  if (owner_) Kokkos::initialize();
}

KokkosGuard::KokkosGuard(int& argc, char** argv) : owner_(kokkos_is_idle()) {
  if (owner_) Kokkos::initialize(argc, argv);
}

KokkosGuard::~KokkosGuard() {
  if (owner_ && Kokkos::is_initialized()) Kokkos::finalize();
}

void detail::require_kokkos(std::string_view what, std::string_view label) {
  if (Kokkos::is_initialized()) return;
  fail(what, " \"", label, "\" is used ",
       Kokkos::is_finalized() ? "after Kokkos::finalize()" : "before Kokkos::initialize()");
}

InitConfig detail::start_service(void (*stop)(bool)) {
  const std::scoped_lock lock(library().mutex);
  start({});
  auto& services = library().services;
  if (std::find(services.begin(), services.end(), stop) == services.end()) services.push_back(stop);
  return library().config.value_or(InitConfig{});
}

}  // namespace squall
