#include <squall/io/files.hpp>

#include <squall/runtime/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace squall {
namespace {

namespace fs = std::filesystem;

/// Follows links, so that a rename replaces the file and not the link.
fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : target;
}

bool flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return false;
  const bool flushed = fsync(descriptor) == 0 || errno == EINVAL;
  close(descriptor);
  return flushed;
}

/// Why an existing path is not a regular file with the given access, or null if it is one.
const char* obstacle(const std::string& path, int mode) {
  if (access(path.c_str(), mode) != 0) return std::strerror(errno);
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return "it is a folder";
  return fs::is_regular_file(path, ignored) ? nullptr : "it is not a regular file";
}

}  // namespace

void require_readable(const std::string& role, const std::string& path) {
  if (const char* const why = obstacle(path, R_OK))
    fail("cannot read the ", role, " ", path, ": ", why);
}

void require_writable(const std::string& role, const std::string& path) {
  const char* why = access(path.c_str(), F_OK) == 0 ? obstacle(path, W_OK) : nullptr;
  if (why == nullptr) {
    std::string trial = resolved(path).string() + ".XXXXXX";
    const int descriptor = mkstemp(trial.data());
    if (descriptor >= 0) {
      close(descriptor);
      unlink(trial.c_str());
      return;
    }
    why = std::strerror(errno);
  }
  fail("cannot write the ", role, " ", path, ": ", why);
}

void require_space(const std::string& role, const std::string& path, double bytes) {
  std::error_code error;
  const fs::space_info disk = fs::space(resolved(path).parent_path(), error);
  if (error || disk.capacity == 0) return;  // The file system does not say; the write itself will.
  const auto free = static_cast<double>(geteuid() == 0 ? disk.free : disk.available);
  require(bytes <= free, "cannot write the ", role, " ", path,
          ": no space left on the disk; it needs ", bytes_text(bytes), " and ", bytes_text(free),
          " is free");
}

void reserve_space(const std::string& role, const std::string& path, std::int64_t bytes) {
  const auto size = static_cast<std::int64_t>(fs::file_size(path));
  if (size >= bytes) return;
  require_space(role, path, static_cast<double>(bytes - size));
  const int descriptor = open(path.c_str(), O_WRONLY);
  int error = descriptor < 0 ? errno : EOPNOTSUPP;
#ifdef __linux__
  if (descriptor >= 0) error = fallocate(descriptor, 0, size, bytes - size) == 0 ? 0 : errno;
#endif
  if (error == EOPNOTSUPP) error = ftruncate(descriptor, bytes) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  require(error == 0, "cannot write the ", role, " ", path, ": ", std::strerror(error));
}

void require_distinct(const std::vector<std::pair<std::string, std::string>>& files) {
  for (auto a = files.begin(); a != files.end(); ++a) {
    for (auto b = a + 1; b != files.end(); ++b) {
      if (a->second.empty() || b->second.empty()) continue;
      std::error_code ignored;
      const bool same = resolved(a->second) == resolved(b->second) ||
                        fs::equivalent(a->second, b->second, ignored);
      require(!same, "the ", a->first, " and the ", b->first, " are the same file, ", b->second);
    }
  }
}

std::string read_text(const std::string& role, const std::string& path, std::size_t most_bytes) {
  require_readable(role, path);
  const std::size_t size = fs::file_size(path);
  require(size <= most_bytes, "the ", role, " ", path, " is larger than the limit of ",
          bytes_text(static_cast<double>(most_bytes)));
  std::string content(size, '\0');
  std::ifstream file(path, std::ios::binary);
  require(file.read(content.data(), std::ssize(content)).good(), "cannot read the ", role, " ",
          path);
  require(!content.starts_with("\xFF\xFE") && !content.starts_with("\xFE\xFF"), "the ", role, " ",
          path, " is in UTF-16; save it as UTF-8");
  return content.starts_with("\xEF\xBB\xBF") ? content.substr(3) : content;
}

std::string partial_name(const std::string& path) { return resolved(path).string() + ".partial"; }

void publish(const std::string& path) {
  const std::string partial = partial_name(path);
  if (!flush_to_disk(partial) || std::rename(partial.c_str(), resolved(path).c_str()) != 0) {
    const char* const why = std::strerror(errno);
    unlink(partial.c_str());
    fail("cannot write ", path, ": ", why);
  }
  flush_to_disk(resolved(path).parent_path());
}

void write_text(const std::string& role, const std::string& path, std::string_view content) {
  require_writable(role, path);
  const std::string partial = partial_name(path);
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const char* const why = std::strerror(errno);
    unlink(partial.c_str());
    fail("cannot write the ", role, " ", path, ": ", why);
  }
  publish(path);
}

}  // namespace squall
