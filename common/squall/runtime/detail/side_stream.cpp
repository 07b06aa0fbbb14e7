#include <squall/runtime/detail/side_stream.hpp>

#include <squall/runtime/detail/default_stream.hpp>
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

namespace {

using VendorEvent = SQUALL_VENDOR(Event_t);
using VendorStream = SQUALL_VENDOR(Stream_t);

void check_gpu(SQUALL_VENDOR(Error_t) status) {
  if (status != SQUALL_VENDOR(Success))
    fail("the GPU has failed: ", SQUALL_VENDOR(GetErrorString)(status));
}

}  // namespace

void* stream_of(const DefaultExec& exec) { return SQUALL_STREAM_OF(exec); }

Event::Event(bool is_timed) {
  VendorEvent event{};
  check_gpu(SQUALL_VENDOR(EventCreateWithFlags)(
      &event, is_timed ? SQUALL_VENDOR(EventDefault) : SQUALL_VENDOR(EventDisableTiming)));
  handle_ = event;
}

Event::~Event() {
  if (handle_ != nullptr) (void)SQUALL_VENDOR(EventDestroy)(VendorEvent(handle_));
}

void Event::record(void* stream) {
  check_gpu(SQUALL_VENDOR(EventRecord)(VendorEvent(handle_), VendorStream(stream)));
}

void Event::wait() const { check_gpu(SQUALL_VENDOR(EventSynchronize)(VendorEvent(handle_))); }

void Event::hold_back(void* stream) const {
  check_gpu(SQUALL_VENDOR(StreamWaitEvent)(VendorStream(stream), VendorEvent(handle_), 0));
}

double Event::seconds_since(const Event& earlier) const {
  float milliseconds = 0;
  check_gpu(SQUALL_VENDOR(EventElapsedTime)(&milliseconds, VendorEvent(earlier.handle_),
                                            VendorEvent(handle_)));
  return 1e-3 * milliseconds;
}

// With the highest priority, a kernel that sends messages does not queue behind a large one.
SideStream::SideStream() {
  int least = 0;
  int highest = 0;
  VendorStream stream{};
  check_gpu(SQUALL_VENDOR(DeviceGetStreamPriorityRange)(&least, &highest));
  check_gpu(
      SQUALL_VENDOR(StreamCreateWithPriority)(&stream, SQUALL_VENDOR(StreamNonBlocking), highest));
  handle_ = stream;
}

const DefaultExec& SideStream::instance() {
  if (stream_of(instance_) != handle_) instance_ = DefaultExec(VendorStream(handle_));
  return instance_;
}

SideStream::~SideStream() {
  (void)SQUALL_VENDOR(StreamSynchronize)(VendorStream(handle_));
  instance_ = DefaultExec();
  (void)SQUALL_VENDOR(StreamDestroy)(VendorStream(handle_));
}

void SideStream::follow(const DefaultExec& exec) {
  event_.record(stream_of(exec));
  event_.hold_back(handle_);
}

void SideStream::copy_to_host(char* to, const char* from, std::size_t bytes) {
  check_gpu(SQUALL_VENDOR(MemcpyAsync)(to, from, bytes, SQUALL_VENDOR(MemcpyDeviceToHost),
                                       VendorStream(handle_)));
}

void SideStream::copy_to_device(char* to, const char* from, std::size_t bytes) {
  check_gpu(SQUALL_VENDOR(MemcpyAsync)(to, from, bytes, SQUALL_VENDOR(MemcpyHostToDevice),
                                       VendorStream(handle_)));
}

void SideStream::wait() { check_gpu(SQUALL_VENDOR(StreamSynchronize)(VendorStream(handle_))); }

void SideStream::lead(const DefaultExec& exec) {
  event_.record(handle_);
  event_.hold_back(stream_of(exec));
}

#else

namespace {

template <class Char> using CharsOnDevice = Kokkos::View<Char*, DefaultExec::memory_space>;
template <class Char> using PinnedChars = Kokkos::View<Char*, Kokkos::SharedHostPinnedSpace>;

}  // namespace

void* stream_of(const DefaultExec& /*exec*/) { return nullptr; }

// NOLINTBEGIN(readability-convert-member-functions-to-static)
Event::Event(bool /*is_timed*/) {}
Event::~Event() = default;
void Event::record(void* /*stream*/) {}
void Event::wait() const {}
void Event::hold_back(void* /*stream*/) const {}
double Event::seconds_since(const Event& /*earlier*/) const { return 0; }
// NOLINTEND(readability-convert-member-functions-to-static)

SideStream::SideStream() = default;

SideStream::~SideStream() = default;

const DefaultExec& SideStream::instance() { return instance_; }

void SideStream::follow(const DefaultExec& exec) { instance_ = exec; }

void SideStream::copy_to_host(char* to, const char* from, std::size_t bytes) {
  Kokkos::deep_copy(instance_, PinnedChars<char>(to, bytes),
                    CharsOnDevice<const char>(from, bytes));
}

void SideStream::copy_to_device(char* to, const char* from, std::size_t bytes) {
  Kokkos::deep_copy(instance_, CharsOnDevice<char>(to, bytes),
                    PinnedChars<const char>(from, bytes));
}

void SideStream::wait() {
  static const std::string label = "squall::halo::wait";
  if constexpr (ExecTraits<>::is_gpu) instance_.fence(label);
}

void SideStream::lead(const DefaultExec& exec) {
  if (exec != instance_) wait();
}

#endif

void* default_stream() { return stream_of(DefaultExec()); }

}  // namespace squall::detail
