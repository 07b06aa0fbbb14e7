#include <spmv/text_file.hpp>

#include <squall/io/files.hpp>
#include <squall/runtime/error.hpp>

#include <zlib.h>

#include <filesystem>

namespace squall::spmv {

TextFile::TextFile(const std::string& path) {
  require_readable("matrix", path);
  file_ = gzopen(path.c_str(), "rb");
  require(file_ != nullptr, "cannot open the matrix ", path);
  gzbuffer(file_, 1 << 17);
  constexpr double best_compression = 1032;
  most_bytes_ = static_cast<double>(std::filesystem::file_size(path)) *
                (gzdirect(file_) == 1 ? 1 : best_compression);
}

TextFile::~TextFile() { gzclose(file_); }

std::string_view TextFile::window(std::int64_t offset, std::int64_t length) {
  if (offset >= held_from_ && offset + length <= held_from_ + std::ssize(held_)) {
    return std::string_view(held_).substr(offset - held_from_, length);
  }
  if (offset >= held_from_ && offset <= held_from_ + std::ssize(held_)) {
    held_.erase(0, offset - held_from_);
  } else {
    held_.clear();
    require(gzseek(file_, offset, SEEK_SET) >= 0, "the file cannot be read");
  }
  held_from_ = offset;
  const std::int64_t kept = std::ssize(held_);
  held_.resize(length);
  const int got = gzread(file_, held_.data() + kept, static_cast<unsigned>(length - kept));
  int status = Z_OK;
  gzerror(file_, &status);
  require(status != Z_ERRNO, "the file cannot be read");
  require(got >= 0 && status == Z_OK, "the gzip data is ",
          status == Z_BUF_ERROR ? "cut short" : "damaged");
  held_.resize(kept + got);
  return held_;
}

}  // namespace squall::spmv
