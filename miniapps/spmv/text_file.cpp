#include <spmv/text_file.hpp>

#include <spmv/gzip_file.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <algorithm>
#include <memory>

namespace squall::spmv {
namespace {

TextSource open_text(const std::string& path) {
  require_readable("matrix", path);
  try {
#ifdef SQUALL_WITH_LIBARCHIVE
    if (std::optional<TextSource> packed = unpack(path)) return std::move(*packed);
#endif
    const auto file = std::make_shared<GzipFile>(path);
    constexpr double best_compression = 1032;
    return {[file](std::int64_t offset, char* bytes, std::int64_t length) {
              if (offset != file->offset()) file->seek(offset);
              return file->read(bytes, length);
            },
            static_cast<double>(file->stored_bytes()) * (file->is_gzipped() ? best_compression : 1),
            file->is_gzipped()};
  } catch (const Error& error) {
    fail("cannot read the matrix ", path, ": ", error.what());
  }
}

}  // namespace

TextFile::TextFile(const std::string& path) : source_(open_text(path)) {}

std::string_view TextFile::window(std::int64_t offset, std::int64_t length) {
  if (offset + length > held_from_ + std::ssize(held_)) {
    held_.erase(0, offset - held_from_);
    held_from_ = offset;
    constexpr std::int64_t least_read = 1 << 12;
    const std::int64_t kept = std::ssize(held_);
    const std::int64_t more = std::max(length - kept, least_read);
    held_.resize(kept + more);
    held_.resize(kept + source_.read(offset + kept, held_.data() + kept, more));
  }
  return std::string_view(held_).substr(offset - held_from_, length);
}

}  // namespace squall::spmv
