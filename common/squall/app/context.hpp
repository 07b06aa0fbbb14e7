#pragma once

#include <squall/app/cli/notes.hpp>
#include <squall/app/report/console.hpp>
#include <squall/comm/communicator.hpp>
#include <squall/runtime/exec_instance.hpp>

#include <functional>

namespace squall {

/// What a run needs from its surroundings. A program that calls another gives it a context of its
/// own, and so decides where it runs, whether it prints, and what may interrupt it.
struct Context {
  /// A run on these ranks that prints nothing and is never asked to stop.
  explicit Context(const Communicator& ranks) : comm(ranks), console(ranks, /*quiet=*/true) {}

  Communicator comm;  ///< It also says how halos travel.
  Console console;
  ExecInstance instance;  ///< on which the run queues its kernels
  /// Whether this rank has been asked to stop. A run may call it from a second thread.
  std::function<bool()> stop_requested = [] { return false; };

  Notes notes;
  /// Collective. A run that reads files calls this when it has accepted them, before its work. The
  /// program then prints the notes, and sets the report of an earlier run aside.
  std::function<void()> begin = [] {};

  /// Collective. Whether any rank has been asked to stop.
  bool should_stop() const { return comm.any(stop_requested()); }
};

}  // namespace squall
