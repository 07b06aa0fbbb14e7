#include <squall/runtime/detail/copy_stream.hpp>

#include <squall/runtime/error.hpp>

#if defined(KOKKOS_ENABLE_CUDA)
#define SQUALL_VENDOR(name) cuda##name
#define SQUALL_STREAM_OF(exec) (exec).cuda_stream()
#elif defined(KOKKOS_ENABLE_HIP)
#define SQUALL_VENDOR(name) hip##name
#define SQUALL_STREAM_OF(exec) (exec).hip_stream()
#endif

namespace squall::detail {

#ifdef SQUALL_VENDOR

struct CopyStream::Handles {
  SQUALL_VENDOR(Stream_t) stream {};
  SQUALL_VENDOR(Event_t) event {};

  static void check(SQUALL_VENDOR(Error_t) status) {
    if (status != SQUALL_VENDOR(Success))
      fail("a halo's copy has failed: ", SQUALL_VENDOR(GetErrorString)(status));
  }

  void order(SQUALL_VENDOR(Stream_t) first, SQUALL_VENDOR(Stream_t) second) const {
    check(SQUALL_VENDOR(EventRecord)(event, first));
    check(SQUALL_VENDOR(StreamWaitEvent)(second, event, 0));
  }
};

CopyStream::CopyStream() : handles_(std::make_unique<Handles>()) {
  Handles::check(
      SQUALL_VENDOR(StreamCreateWithFlags)(&handles_->stream, SQUALL_VENDOR(StreamNonBlocking)));
  Handles::check(
      SQUALL_VENDOR(EventCreateWithFlags)(&handles_->event, SQUALL_VENDOR(EventDisableTiming)));
}

CopyStream::~CopyStream() {
  (void)SQUALL_VENDOR(StreamSynchronize)(handles_->stream);
  (void)SQUALL_VENDOR(EventDestroy)(handles_->event);
  (void)SQUALL_VENDOR(StreamDestroy)(handles_->stream);
}

void CopyStream::follow(const DefaultExec& exec) {
  handles_->order(SQUALL_STREAM_OF(exec), handles_->stream);
}

void CopyStream::copy_to_host(char* to, const char* from, std::size_t bytes) {
  Handles::check(SQUALL_VENDOR(MemcpyAsync)(to, from, bytes, SQUALL_VENDOR(MemcpyDeviceToHost),
                                            handles_->stream));
}

void CopyStream::copy_to_device(char* to, const char* from, std::size_t bytes) {
  Handles::check(SQUALL_VENDOR(MemcpyAsync)(to, from, bytes, SQUALL_VENDOR(MemcpyHostToDevice),
                                            handles_->stream));
}

void CopyStream::wait() { Handles::check(SQUALL_VENDOR(StreamSynchronize)(handles_->stream)); }

void CopyStream::lead(const DefaultExec& exec) {
  handles_->order(handles_->stream, SQUALL_STREAM_OF(exec));
}

#else

struct CopyStream::Handles {
  template <class Char> using OnDevice = Kokkos::View<Char*, DefaultExec::memory_space>;
  template <class Char> using Pinned = Kokkos::View<Char*, Kokkos::SharedHostPinnedSpace>;

  DefaultExec exec;
};

CopyStream::CopyStream() : handles_(std::make_unique<Handles>()) {}

CopyStream::~CopyStream() = default;

void CopyStream::follow(const DefaultExec& exec) { handles_->exec = exec; }

void CopyStream::copy_to_host(char* to, const char* from, std::size_t bytes) {
  Kokkos::deep_copy(handles_->exec, Handles::Pinned<char>(to, bytes),
                    Handles::OnDevice<const char>(from, bytes));
}

void CopyStream::copy_to_device(char* to, const char* from, std::size_t bytes) {
  Kokkos::deep_copy(handles_->exec, Handles::OnDevice<char>(to, bytes),
                    Handles::Pinned<const char>(from, bytes));
}

void CopyStream::wait() {
  static const std::string label = "squall::halo::wait";
  handles_->exec.fence(label);
}

void CopyStream::lead(const DefaultExec& exec) {
  if (exec != handles_->exec) wait();
}

#endif

}  // namespace squall::detail
