// The functions of files.hpp that replace a file in one step.

#include <squall/io/detail/descriptor.hpp>
#include <squall/io/detail/paths.hpp>
#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstring>
#include <filesystem>
#include <future>
#include <iostream>

namespace squall {
namespace {

bool flush_to_disk(const std::string& path) {
  const detail::Descriptor file(path, O_RDONLY);
  return file && (fsync(file.get()) == 0 || errno == EINVAL);
}

/// Removes the partial file, and throws the cause in errno.
[[noreturn]] void abandon(const std::string& what, const std::string& path) {
  const std::string why = std::strerror(errno);
  unlink(partial_name(path).c_str());
  fail("cannot write ", what, path, ": ", why);
}

void write_partial(const std::string& role, const std::string& path, std::string_view content,
                   const std::string& earlier) {
  require_writable(role, path);
  const std::string partial = partial_name(path);
  unlink(partial.c_str());  // A killed run may have left one.
  const detail::Descriptor file(partial, O_WRONLY | O_CREAT | O_EXCL);
  if (!file) abandon("the " + role + " ", path);
  inherit_access(path, earlier);
  while (!content.empty()) {
    const ssize_t written = write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR) abandon("the " + role + " ", path);
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  if (fsync(file.get()) != 0 && errno != EINVAL) abandon("the " + role + " ", path);
}

/// Gives a file that is about to be replaced a second name, and returns that.
std::string keep_earlier(const std::string& path) {
  namespace fs = std::filesystem;
  const std::string file = resolved_path(path);
  std::error_code error;
  if (!fs::is_regular_file(file, error) || fs::is_empty(file, error)) return "";
  std::string kept = path_beside(path, "", ".earlier");
  for (int number = 2; fs::exists(fs::symlink_status(kept, error)); ++number)
    kept = path_beside(path, "", text(".earlier-", number));
  if (link(file.c_str(), kept.c_str()) != 0 && std::rename(file.c_str(), kept.c_str()) != 0)
    fail("cannot keep the earlier ", path, " as ", kept, ": ", std::strerror(errno));
  return kept;
}

/// A file system takes a third as long to free a large file as to write it. It does so when the
/// last descriptor is closed, which is left to another thread.
void release_later(detail::Descriptor replaced) {
  constexpr off_t large = 1 << 24;
  thread_local std::future<void> releasing;
  struct stat about{};
  if (!replaced || fstat(replaced.get(), &about) != 0 || about.st_size < large) return;
  struct statvfs disk{};  // The next file may need that room at once.
  if (fstatvfs(replaced.get(), &disk) != 0 ||
      disk.f_bavail * disk.f_frsize / 4 < static_cast<std::uint64_t>(about.st_size))
    return;
  releasing = std::async([file = std::move(replaced)]() mutable { file = {}; });
}

std::string rename_partial(const std::string& path, bool keeps) {
  const std::string partial = partial_name(path);
  const std::filesystem::path target = resolved_path(path);
  if (!flush_to_disk(partial)) abandon("", path);
  inherit_access(path);
  std::string kept = keeps ? keep_earlier(path) : "";
  detail::Descriptor replaced(target, O_RDONLY | O_NONBLOCK);
  if (std::rename(partial.c_str(), target.c_str()) != 0) {
    fail("cannot write ", path, ": ", std::strerror(errno), "; the new file is whole, and is ",
         partial);
  }
  flush_to_disk(target.parent_path());
  release_later(std::move(replaced));
  return kept;
}

void warn_of_other_kind(const std::string& path, const std::string& kept) {
  if (!kept.empty())
    std::cerr << text("warning: ", kept_text(path, kept), ", since it is another kind of file\n");
}

}  // namespace

std::string partial_name(const std::string& path) { return path_beside(path, "", ".partial"); }

void inherit_access(const std::string& path, const std::string& earlier) {
  struct stat old{};
  if (stat(path.c_str(), &old) != 0 && stat(earlier.c_str(), &old) != 0) return;
  const std::string partial = partial_name(path);
  // Only root may give a file away, and only a member of a group may give a file to that group.
  const bool same_group = chown(partial.c_str(), old.st_uid, old.st_gid) == 0 ||
                          chown(partial.c_str(), geteuid(), old.st_gid) == 0;
  chmod(partial.c_str(), old.st_mode & (same_group ? 0777 : 0707));
}

void publish(const std::string& path, const FileKind& kind) {
  warn_of_other_kind(path, rename_partial(path, /*keeps=*/!is_of_kind(path, kind)));
}

std::string publish_keeping(const std::string& path) {
  return rename_partial(path, /*keeps=*/true);
}

std::string kept_text(const std::string& path, const std::string& kept) {
  return text("the earlier ", path, " is kept as ", kept);
}

void drop_earlier(const std::string& path, const std::string& kept, const FileKind& kind) {
  if (!is_of_kind(kept, kind)) return warn_of_other_kind(path, kept);
  unlink(kept.c_str());
}

std::string move_aside(const std::string& path) {
  std::string kept = keep_earlier(path);
  if (!kept.empty() && unlink(resolved_path(path).c_str()) != 0 && errno != ENOENT)
    fail("cannot rename the earlier ", path, " to ", kept, ": ", std::strerror(errno));
  return kept;
}

void write_text(const std::string& role, const std::string& path, std::string_view content,
                const FileKind& kind, const std::string& earlier) {
  write_partial(role, path, content, earlier);
  publish(path, kind);
}

void prove_text_writable(const std::string& role, const std::string& path) {
  write_partial(role, path, "trial", "");
  unlink(partial_name(path).c_str());
}

}  // namespace squall
