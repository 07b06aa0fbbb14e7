#include <squall/app/detail/kokkos_start.hpp>

#include <squall/runtime/error.hpp>

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <memory>
#include <sstream>

namespace squall {
namespace {

/// While it exists, it holds back what goes to std::cerr, and turns an abort into one message.
class AbortCatcher {
public:
  AbortCatcher(std::string prefix, bool is_first)
      : prefix_(std::move(prefix)), is_first_(is_first), real_(std::cerr.rdbuf(&held_)) {
    active = this;
    earlier_ = std::signal(SIGABRT, [](int /*signal*/) { active->leave(); });
  }
  AbortCatcher(const AbortCatcher&) = delete;
  AbortCatcher& operator=(const AbortCatcher&) = delete;

  ~AbortCatcher() {
    std::signal(SIGABRT, earlier_);
    active = nullptr;
    std::cerr.rdbuf(real_);
    std::cerr << held_.str();
  }

private:
  // The thread that aborts runs this itself, at a point where it holds no lock.
  [[noreturn]] void leave() const {
    const std::string said = held_.str();
    const std::string line = said.substr(0, said.find('\n'));
    const std::string reason = line.substr(0, line.find(" Raised by"));
    if (!is_first_) sleep(3);
    std::fprintf(stderr, "%sKokkos cannot start. %s\n", prefix_.c_str(), reason.c_str());
    _exit(1);
  }

  static inline AbortCatcher* active = nullptr;
  std::string prefix_;
  bool is_first_;
  std::stringbuf held_;
  std::streambuf* real_;
  void (*earlier_)(int);
};

}  // namespace

std::vector<std::string> take_kokkos_flags(std::vector<std::string>& words) {
  const auto first = std::stable_partition(words.begin(), words.end(), [](const std::string& word) {
    return !word.starts_with("--kokkos-");
  });
  std::vector<std::string> flags(first, words.end());
  words.erase(first, words.end());
  return flags;
}

void start_kokkos(std::optional<ScopeGuard>& guard, char* program, std::vector<std::string> flags,
                  const std::string& prefix, bool is_first, bool mpi_for_threads) {
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  std::vector<char*> argv{program};
  for (std::string& flag : flags) argv.push_back(flag.data());
  auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  // The start of MPI can reset the handlers of signals, so this one comes after it.
  std::unique_ptr<AbortCatcher> catcher;
  guard.emplace(
      argc, argv.data(), [&] { catcher = std::make_unique<AbortCatcher>(prefix, is_first); },
      mpi_for_threads);
  catcher.reset();
  if (argc > 1) fail("unknown flag ", argv[1], "; --kokkos-help lists those of Kokkos");
}

}  // namespace squall
