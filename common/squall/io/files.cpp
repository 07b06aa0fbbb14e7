#include <squall/io/files.hpp>

#include <squall/io/detail/paths.hpp>
#include <squall/runtime/error.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace squall {
namespace {

namespace fs = std::filesystem;

/// Why an existing path is not a regular file with the given access, or null if it is one.
const char* obstacle(const std::string& path, int mode) {
  if (access(path.c_str(), mode) != 0) return std::strerror(errno);
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return "it is a folder";
  return fs::is_regular_file(path, ignored) ? nullptr : "it is not a regular file";
}

/// Why a new file cannot take the place of `path`, or null if it can.
const char* obstacle_to_replacing(const std::string& path) {
  struct stat file{};
  const bool exists = stat(path.c_str(), &file) == 0;
  if (!exists && errno != ENOENT) return std::strerror(errno);
  if (const char* const why = exists ? obstacle(path, W_OK) : nullptr) return why;
  if (!fs::path(path).has_filename()) return path.empty() ? "its name is empty" : "it is a folder";
  const fs::path parent = fs::path(resolved_path(path)).parent_path();
  struct stat folder{};
  if (stat(parent.c_str(), &folder) != 0 || access(parent.c_str(), W_OK | X_OK) != 0)
    return std::strerror(errno);
  const uid_t user = geteuid();
  const bool protects = (folder.st_mode & S_ISVTX) != 0 && user != 0 && user != folder.st_uid;
  return exists && protects && user != file.st_uid ? "only its owner may replace it" : nullptr;
}

}  // namespace

void require_readable(const std::string& role, const std::string& path) {
  if (const char* const why = obstacle(path, R_OK))
    fail("cannot read the ", role, " ", path, ": ", why);
}

void require_writable(const std::string& role, const std::string& path) {
  if (const char* const why = obstacle_to_replacing(path))
    fail("cannot write the ", role, " ", path, ": ", why);
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return !a.empty() && !b.empty() &&
         (resolved_path(a) == resolved_path(b) || fs::equivalent(a, b, ignored));
}

void require_distinct(const std::vector<std::pair<std::string, std::string>>& files) {
  for (auto a = files.begin(); a != files.end(); ++a) {
    for (auto b = a + 1; b != files.end(); ++b) {
      require(!is_same_file(a->second, b->second), "the ", a->first, " and the ", b->first,
              " are the same file, ", b->second);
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

}  // namespace squall
