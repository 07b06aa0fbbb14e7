#pragma once

#include <squall/runtime/traits.hpp>

#include <memory>

namespace squall::detail {

/// A queue for copies between a GPU and pinned host memory, which runs beside the kernels of an
/// execution instance. Kokkos has no events with which one instance could wait for another, so this
/// uses the vendor's. Where it has none, the copies join the instance's own queue.
class CopyStream {
public:
  static constexpr bool is_separate =
      ExecTraits<>::backend == Backend::cuda || ExecTraits<>::backend == Backend::hip;

  CopyStream();
  CopyStream(const CopyStream&) = delete;
  CopyStream& operator=(const CopyStream&) = delete;
  ~CopyStream();

  /// Has the stream wait for all that is queued on `exec` now, and for nothing that comes later.
  void follow(const DefaultExec& exec);
  void copy_to_host(char* to, const char* from, std::size_t bytes);
  void copy_to_device(char* to, const char* from, std::size_t bytes);
  /// Returns when the stream has done all that it was given.
  void wait();
  /// Has the later kernels of `exec` wait for that instead.
  void lead(const DefaultExec& exec);

private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace squall::detail
