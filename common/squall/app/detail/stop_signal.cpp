#include <squall/app/detail/stop_signal.hpp>

#include <array>
#include <atomic>
#include <csignal>

namespace squall {
namespace {

// A signal belongs to the process, and its handler can reach nothing but a static variable.
constexpr std::array signals{SIGTERM, SIGUSR1};
std::array<struct sigaction, signals.size()> previous;
std::atomic<bool> asked = false;
int holders = 0;

}  // namespace

StopSignal::StopSignal() {
  const bool is_first = holders++ == 0;
  if (is_first) asked = false;
  struct sigaction action{};
  action.sa_handler = [](int) { asked = true; };
  action.sa_flags = SA_RESTART;
  // A later holder sets the handlers again, since the start of MPI can reset them.
  for (std::size_t i = 0; i < signals.size(); ++i)
    sigaction(signals[i], &action, is_first ? &previous[i] : nullptr);
}

StopSignal::~StopSignal() {
  if (--holders > 0) return;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &previous[i], nullptr);
}

bool StopSignal::received() { return holders > 0 && asked; }

}  // namespace squall
