#pragma once

#include <functional>

namespace squall::detail {

/// Messages that are started, but not yet posted to MPI. A rank must post all of them before it
/// waits for another rank, which may be waiting for any one.
class HeldMessages {
public:
  explicit HeldMessages(std::function<void()> post) : post_(std::move(post)) {}
  HeldMessages(const HeldMessages&) = delete;
  HeldMessages& operator=(const HeldMessages&) = delete;
  ~HeldMessages();

  /// Has the next post_all() post them, once.
  void hold();
  /// Those of the whole process.
  static void post_all();
  /// From now on, that does nothing on this thread, whose waits hold up no exchange.
  static void leave_to_other_threads();

private:
  std::function<void()> post_;
};

}  // namespace squall::detail
