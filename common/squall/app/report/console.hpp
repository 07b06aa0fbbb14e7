#pragma once

#include <squall/comm/communicator.hpp>
#include <squall/timer/timer.hpp>

#include <string>

namespace squall {

/// Standard output, on rank 0 alone and unless the run is quiet. All of it is flushed at once.
class Console {
public:
  /// For the ranks of `comm`.
  Console(const Communicator& comm, bool quiet) : prints_(comm.is_root() && !quiet) {}

  /// Prints the text as it is.
  void print(const std::string& lines) const;
  /// Prints it with a line end.
  void line(const std::string& words) const { print(words + '\n'); }
  /// Whether this rank prints anything.
  bool prints() const { return prints_; }

private:
  bool prints_;
};

/// A bar with the time left on a terminal, or a plain line now and then in a batch log.
class Progress {
public:
  /// It draws on this console, and nothing before the first update.
  explicit Progress(const Console& console);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `fraction` of the work is done, and `status` says where it stands.
  void update(double fraction, const std::string& status);

  /// Takes the bar off the screen.
  void clear();

private:
  Console console_;
  bool terminal_;
  bool drawn_ = false;
  double next_update_;
  Stopwatch watch_;
};

}  // namespace squall
