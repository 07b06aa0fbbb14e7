#include <spmv/gzip_file.hpp>

#include <squall/runtime/error.hpp>

#include <zlib.h>

#include <filesystem>

namespace squall::spmv {

GzipFile::GzipFile(const std::string& path)
    : stored_bytes_(static_cast<std::int64_t>(std::filesystem::file_size(path))),
      file_(gzopen(path.c_str(), "rb")) {
  require(file_ != nullptr, "the file cannot be opened");
  gzbuffer(file_, 1 << 17);
}

GzipFile::~GzipFile() { gzclose(file_); }

std::int64_t GzipFile::read(char* bytes, std::int64_t length) {
  const int got = gzread(file_, bytes, static_cast<unsigned>(length));
  int status = Z_OK;
  gzerror(file_, &status);
  require(status != Z_ERRNO, "the file cannot be read");
  require(got >= 0 && status == Z_OK, "the gzip data is ",
          status == Z_BUF_ERROR ? "cut short" : "damaged");
  return got;
}

void GzipFile::seek(std::int64_t offset) {
  require(gzseek(file_, offset, SEEK_SET) >= 0, "the file cannot be read");
}

std::int64_t GzipFile::offset() const { return gztell(file_); }

bool GzipFile::is_gzipped() const { return gzdirect(file_) == 0; }

}  // namespace squall::spmv
