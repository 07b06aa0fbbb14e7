#pragma once

// Kokkos has no events, with which one queue could wait for another or be timed. So these classes
// use the vendor's, where there are any.

#include <squall/runtime/traits.hpp>

namespace squall::detail {

inline constexpr bool has_events =
    ExecTraits<>::backend == Backend::cuda || ExecTraits<>::backend == Backend::hip;

/// The vendor's stream of an instance, or null.
void* stream_of(const DefaultExec& exec);

/// A point in a stream. Without the vendor's events, every one counts as reached.
class Event {
public:
  explicit Event(bool is_timed = false);
  Event(Event&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Event& operator=(Event&&) = delete;
  ~Event();  // NOLINT(performance-trivially-destructible): it is not so on a GPU.

  /// Moves it to the end of what is queued now.
  void record(void* stream);
  void wait() const;
  /// Has the later work of another stream wait for it.
  void hold_back(void* stream) const;
  /// Both must be timed, and have been reached.
  double seconds_since(const Event& earlier) const;

private:
  void* handle_ = nullptr;
};

/// A queue for messages and for copies to and from pinned host memory, which runs beside the
/// kernels of an execution instance. Without events, the copies join the instance's own queue.
class SideStream {
public:
  SideStream();
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;
  ~SideStream();

  /// The vendor's stream, or null.
  void* get() const { return handle_; }
  /// An instance whose kernels join this queue.
  const DefaultExec& instance();

  /// Has the stream wait for all that is queued on `exec` now, and for nothing that comes later.
  void follow(const DefaultExec& exec);
  void copy_to_host(char* to, const char* from, std::size_t bytes);
  void copy_to_device(char* to, const char* from, std::size_t bytes);
  /// Returns when the stream has done all that it was given.
  void wait();
  /// Has the later kernels of `exec` wait for that instead.
  void lead(const DefaultExec& exec);

private:
  void* handle_ = nullptr;
  [[maybe_unused]] Event event_;
  DefaultExec instance_;  // without events, the one that it follows
};

}  // namespace squall::detail
