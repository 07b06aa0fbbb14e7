#include <squall/array/detail/upload.hpp>

#include <squall/runtime/host_threads.hpp>

#include <atomic>
#include <cstring>
#include <mutex>

namespace squall::detail {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
constexpr int most_senders = 8;

/// Pinning memory is slow, so it is done once. Only one upload may use it at a time.
char* pinned_pieces() {
  static Kokkos::View<char*, Kokkos::SharedHostPinnedSpace> pieces;
  if (!pieces.is_allocated()) {
    pieces = decltype(pieces)(uninitialized("squall::upload"), most_senders * piece_bytes);
    Kokkos::push_finalize_hook([] { pieces = {}; });
  }
  return pieces.data();
}

template <class Space>
void copy_and_wait(const DefaultExec& exec, char* to, const char* from, std::size_t bytes) {
  Kokkos::deep_copy(exec, Kokkos::View<char*, DefaultExec::memory_space>(to, bytes),
                    Kokkos::View<const char*, Space>(from, bytes));
  exec.fence("squall::upload");
}

}  // namespace

/// A GPU reads only pinned memory. Its driver would copy the bytes there on one thread, which is
/// several times slower than the link. Here each thread fills a pinned piece of its own.
void upload_bytes(const DefaultExec& exec, void* to, const void* from, std::size_t bytes) {
  auto* const target = static_cast<char*>(to);
  const auto* const source = static_cast<const char*>(from);
  const int senders = std::min(host_threads(), most_senders);
  if (senders == 1 || bytes < 16 * piece_bytes)
    return copy_and_wait<Kokkos::HostSpace>(exec, target, source, bytes);

  static std::mutex one_upload;
  const std::scoped_lock only(one_upload);
  char* const pinned = pinned_pieces();
  std::mutex link;
  std::atomic<std::size_t> next = 0;
  for_each_on_host(senders, [&](Index sender) {
    char* const piece = pinned + sender * piece_bytes;
    for (std::size_t first = 0; (first = next.fetch_add(piece_bytes)) < bytes;) {
      const std::size_t size = std::min(piece_bytes, bytes - first);
      std::memcpy(piece, source + first, size);
      {
        const std::scoped_lock turn(link);
        Kokkos::deep_copy(exec,
                          Kokkos::View<char*, DefaultExec::memory_space>(target + first, size),
                          Kokkos::View<const char*, Kokkos::SharedHostPinnedSpace>(piece, size));
      }
      exec.fence("squall::upload");
    }
  });
}

}  // namespace squall::detail
