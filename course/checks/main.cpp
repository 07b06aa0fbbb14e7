// Runs the checks that were linked in: PROGRAM [LESSON [SEED]]. It prints a line for each lesson,
// and exits with 2 if one is not solved.

#include <checks/trial.hpp>

#include <squall/comm/communicator.hpp>

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>
#include <map>

namespace squall::lesson {
namespace {

/// By lesson. The checks add themselves before main starts.
std::map<int, void (*)(Dice&)>& checks() {
  static std::map<int, void (*)(Dice&)> all;
  return all;
}

int current_lesson = 0;
// A signal handler may not build a string, so its two lines are kept ready.
std::string line_on_abort;
std::string line_on_fault;

std::string unsolved(const std::string& hint) {
  return text("lesson ", current_lesson, ": not yet: ", hint, '\n');
}

void report_crash(int signal) {
  static std::atomic_flag reported;
  while (reported.test_and_set()) pause();
  const std::string& line = signal == SIGABRT ? line_on_abort : line_on_fault;
  _exit(write(STDOUT_FILENO, line.data(), line.size()) < 0 ? 1 : 2);
}

bool is_solved(int lesson, std::uint64_t seed, const Communicator& comm) {
  current_lesson = lesson;
  line_on_abort = unsolved(
      "Kokkos stopped the program, as it does for an index out of bounds, or if the host touches a "
      "GPU's memory");
  if_it_crashes(nullptr);
  try {
    Dice dice(seed);
    comm.all_succeed([&] { checks().at(lesson)(dice); });
  } catch (const std::exception& error) {
    if (comm.is_root()) std::cout << unsolved(error.what()) << std::flush;
    return false;
  }
  if (comm.is_root()) std::cout << "lesson " << lesson << ": solved\n" << std::flush;
  return true;
}

int run_checks(int argc, char** argv) {
  const Communicator comm(MPI_COMM_WORLD);
  for (const int signal : {SIGABRT, SIGBUS, SIGSEGV}) std::signal(signal, report_crash);
  const std::uint64_t seed = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1;
  int tried = 0;
  int solved = 0;
  for (const auto& [lesson, check] : checks()) {
    if (argc > 1 && std::to_string(lesson) != argv[1]) continue;
    ++tried;
    solved += is_solved(lesson, seed, comm) ? 1 : 0;
  }
  require(tried > 0, "the lessons are numbered 0 to ", checks().rbegin()->first);
  return solved == tried ? 0 : 2;
}

}  // namespace

bool add_check(int lesson, void (*check)(Dice&)) noexcept {
  checks()[lesson] = check;
  return true;
}

void if_it_crashes(const char* hint) {
  line_on_fault =
      unsolved(hint != nullptr ? hint : "it crashed, by touching memory it does not own");
}

}  // namespace squall::lesson

/// Takes the place of the C library's, and finds no calls. Kokkos keeps one trace for all threads,
/// so two that break its bounds at once could crash in printing it, and get the hint for a crash.
extern "C" int backtrace(void** /*calls*/, int /*most*/) { return 0; }

int main(int argc, char** argv) try {
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  setenv("KOKKOS_NUM_THREADS", "4",
         0);  // A race needs several threads to show, whatever the cores.
  const squall::ScopeGuard guard(argc, argv);
  return squall::lesson::run_checks(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
