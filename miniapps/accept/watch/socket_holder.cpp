#include <accept/watch/socket_holder.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace squall::accept {

SocketHolder::SocketHolder(const std::string& notice) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  lifeline_ = ends[1];

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  for (int file = 3; file < 1024; ++file) {  // The launcher's socket is among the first to open.
    struct stat status{};
    if (fstat(file, &status) == 0 && S_ISSOCK(status.st_mode))
      posix_spawn_file_actions_adddup2(&files, file, file);
  }
  // A plain fork would be unsafe beside the drivers of GPUs and networks.
  const char* const script = R"(exec >/dev/null 2>&1; read -r _; : >"$1"; n=0
    while [ -e "$1" ] && [ $((n += 1)) -le 30 ]; do sleep 1; done)";
  const std::array<const char*, 6> words{"sh", "-c", script, "keeper", notice.c_str(), nullptr};
  const std::array<char*, 1> no_variables{};
  if (posix_spawn(&child_, "/bin/sh", &files, nullptr, const_cast<char**>(words.data()),
                  no_variables.data()) != 0)
    child_ = 0;
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
}

SocketHolder::~SocketHolder() {
  if (child_ > 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  if (lifeline_ >= 0) close(lifeline_);
}

}  // namespace squall::accept
