#pragma once

#include <sys/types.h>

#include <string>

namespace squall::accept {

/// Slurm's PMIx kills a whole job as soon as one rank's socket to it closes, so that nobody is left
/// to say which rank died. A SocketHolder is an idle child process that holds copies of this
/// process's sockets. If this process dies, the child writes `notice`, and keeps the sockets open
/// until that file is removed, or for half a minute at most.
class SocketHolder {
public:
  /// If no child can be started, it does nothing.
  explicit SocketHolder(const std::string& notice);
  SocketHolder(const SocketHolder&) = delete;
  SocketHolder& operator=(const SocketHolder&) = delete;
  ~SocketHolder();

private:
  pid_t child_ = 0;
  int lifeline_ = -1;  // The child reads from this pipe, which ends when this process does.
};

}  // namespace squall::accept
