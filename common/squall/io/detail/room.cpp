// The functions of files.hpp that make sure of room for a write.

#include <squall/io/detail/descriptor.hpp>
#include <squall/io/detail/paths.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <sys/resource.h>

#include <cstring>
#include <filesystem>

namespace squall {

void require_space(const std::string& role, const std::string& path, double bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::space_info disk = fs::space(fs::path(resolved_path(path)).parent_path(), error);
  if (error || disk.capacity == 0) return;  // The file system does not say; the write itself will.
  const auto free = static_cast<double>(geteuid() == 0 ? disk.free : disk.available);
  require(bytes <= free, "cannot write the ", role, " ", path,
          ": no space left on the disk; it needs ", bytes_text(bytes), " and ", bytes_text(free),
          " is free");
}

void require_size_allowed(const std::string& role, const std::string& path, double bytes) {
  rlimit size{};
  getrlimit(RLIMIT_FSIZE, &size);
  const auto limit = static_cast<double>(size.rlim_cur);
  require(bytes <= limit, "cannot write the ", role, " ", path,
          ": it would be too large; it needs ", bytes_text(bytes),
          ", and the limit on a file's size is ", bytes_text(limit), " (see ulimit -f)");
}

void set_space_aside(const std::string& role, const std::string& path, std::int64_t first,
                     std::int64_t end) {
  if (end <= first) return;
#ifdef __linux__
  const detail::Descriptor file(path, O_WRONLY);
  if (file && fallocate(file.get(), FALLOC_FL_KEEP_SIZE, first, end - first) == 0) return;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
    fail("cannot write the ", role, " ", path, ": ", std::strerror(errno));
#endif
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path));
  require_space(role, path, static_cast<double>(end - std::max(first, size)));
}

void start_flushing([[maybe_unused]] const std::string& path, std::int64_t first,
                    std::int64_t end) {
  if (end - first < 1 << 18) return;  // A later write would soon change the same pages.
#ifdef __linux__
  const detail::Descriptor file(path, O_WRONLY);
  if (file) sync_file_range(file.get(), first, end - first, SYNC_FILE_RANGE_WRITE);
#endif
}

void reserve_space(const std::string& role, const std::string& path, std::int64_t bytes) {
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path));
  if (size >= bytes) return;
  require_space(role, path, static_cast<double>(bytes - size));
  set_space_aside(role, path, size, bytes);
  if (truncate(path.c_str(), bytes) != 0)
    fail("cannot write the ", role, " ", path, ": ", std::strerror(errno));
}

}  // namespace squall
