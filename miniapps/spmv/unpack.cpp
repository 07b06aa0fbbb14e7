// Finds the matrix in an archive, and reads it through libarchive.

#include <spmv/gzip_file.hpp>
#include <spmv/text_file.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/runtime/error.hpp>

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>

namespace squall::spmv {
namespace {

constexpr int most_members = 10'000;

struct Member {
  int number;
  std::filesystem::path name;
  double bytes;
};

/// An archive that is read once, from its start. A file that is no archive has one member.
class Archive {
public:
  /// With `as_stream`, any file has one member, which is all that its compression holds.
  explicit Archive(const std::string& path, bool as_stream = false) : file_(path) {
    for (const auto support :
         {archive_read_support_filter_bzip2, archive_read_support_filter_compress,
          archive_read_support_filter_gzip, archive_read_support_filter_lz4,
          archive_read_support_filter_lzip, archive_read_support_filter_lzma,
          archive_read_support_filter_xz, archive_read_support_filter_zstd,
          archive_read_support_format_empty, archive_read_support_format_raw})
      support(get());
    for (const auto support : {archive_read_support_format_7zip, archive_read_support_format_tar,
                               archive_read_support_format_zip}) {
      if (!as_stream) support(get());
    }
    if (!file_.is_gzipped()) archive_read_set_seek_callback(get(), seek);
    check(archive_read_open(get(), this, nullptr, fill, nullptr));
    for (int filter = 0; filter < archive_filter_count(get()); ++filter) {
      require(archive_filter_code(get(), filter) != ARCHIVE_FILTER_GZIP,
              "it is gzipped inside another compression, where its checksum cannot be verified; "
              "unpack it once");
    }
  }

  /// Moves on to the next member that is a regular file.
  std::optional<Member> next() {
    for (archive_entry* entry = nullptr;
         check(archive_read_next_header(get(), &entry)) != ARCHIVE_EOF;) {
      require(++members_ <= most_members, "it has more than the limit of ", most_members,
              " members");
      const auto bytes = static_cast<double>(archive_entry_size(entry));
      require_within_limit(declared_bytes_ += bytes);
      const char* const name = archive_entry_pathname(entry);
      if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr)
        return Member{members_, name != nullptr ? name : "?", bytes > 0 ? bytes : HUGE_VAL};
    }
    // Gzip's checksum comes after the end of what it holds.
    while (file_.is_gzipped() && file_.read(buffer_.data(), std::ssize(buffer_)) > 0)
      require_within_limit(static_cast<double>(file_.offset()));
    return std::nullopt;
  }

  /// These two are known after the first next().
  bool has_members() const {
    return archive_format(get()) != ARCHIVE_FORMAT_RAW &&
           archive_format(get()) != ARCHIVE_FORMAT_EMPTY;
  }
  bool is_compressed() const { return archive_filter_count(get()) > 1; }

  /// Reads from the present member.
  std::int64_t read(std::int64_t offset, char* bytes, std::int64_t length) {
    const std::int64_t end = offset + length;
    while (at_ < end) {
      // What comes before the offset is read into the same place, and then overwritten.
      const std::int64_t wanted = at_ < offset ? std::min(offset - at_, length) : end - at_;
      const la_ssize_t got =
          archive_read_data(get(), bytes + std::max<std::int64_t>(at_ - offset, 0), wanted);
      if (got < 0) check(ARCHIVE_FATAL);
      if (got == 0) break;
      at_ += got;
    }
    return std::max<std::int64_t>(at_ - offset, 0);
  }

  /// Reads the present member to its end, where a compression has its checksum.
  void drain() {
    std::vector<char> bytes(1 << 16);
    while (read(at_, bytes.data(), std::ssize(bytes)) > 0)
      require_within_limit(static_cast<double>(at_));
  }

private:
  archive* get() const { return archive_.get(); }

  int check(int status) const {
    require(file_error_.empty(), file_error_);
    const char* const why = archive_error_string(get());
    // ARCHIVE_RETRY says that a damaged header has been skipped.
    require(status >= ARCHIVE_WARN && status != ARCHIVE_RETRY,
            "it cannot be unpacked: ", why != nullptr ? why : "it is damaged");
    return status;
  }

  void require_within_limit(double bytes) const {
    const double limit = 0x1p26 + 200 * static_cast<double>(file_.stored_bytes());
    require(bytes <= limit, "it unpacks to more than the limit of ", bytes_text(limit),
            "; unpack the matrix yourself");
  }

  // No exception may pass through libarchive, which calls these two.
  static la_ssize_t fill(archive* /*caller*/, void* data, const void** bytes) {
    auto& self = *static_cast<Archive*>(data);
    *bytes = self.buffer_.data();
    try {
      return self.file_.read(self.buffer_.data(), std::ssize(self.buffer_));
    } catch (const Error& error) {
      self.file_error_ = error.what();
      return ARCHIVE_FATAL;
    }
  }

  static la_int64_t seek(archive* /*caller*/, void* data, la_int64_t offset, int whence) try {
    GzipFile& file = static_cast<Archive*>(data)->file_;
    offset += whence == SEEK_END ? file.stored_bytes() : whence == SEEK_CUR ? file.offset() : 0;
    file.seek(offset);
    return offset;
  } catch (const Error&) {
    return ARCHIVE_FATAL;
  }

  GzipFile file_;
  std::string file_error_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  int members_ = 0;
  double declared_bytes_ = 0;
  std::int64_t at_ = 0;
};

/// The SuiteSparse collection keeps the matrix as NAME/NAME.mtx, beside right-hand sides and
/// coordinates. Each rule narrows the choice, unless it would leave nothing.
Member choose_matrix(std::vector<Member> members, const std::filesystem::path& archive) {
  const auto prefer = [&](const auto& rule) {
    if (std::any_of(members.begin(), members.end(), rule))
      std::erase_if(members, std::not_fn(rule));
  };
  const std::string archive_name = archive.filename().string();
  prefer([](const Member& m) { return !m.name.filename().string().starts_with('.'); });
  prefer([](const Member& m) { return plain_word(m.name.extension().string()) == ".mtx"; });
  prefer([](const Member& m) { return m.name.stem() == m.name.parent_path().filename(); });
  prefer([&](const Member& m) { return archive_name.starts_with(m.name.stem().string() + '.'); });
  require(!members.empty(), "the archive holds no file");
  require(members.size() == 1, "it is not clear which of ", members.size(),
          " files is the matrix, such as ", printable(members[0].name.string()), " or ",
          printable(members.back().name.string()), "; unpack the one that you mean");
  return members[0];
}

}  // namespace

std::optional<TextSource> unpack(const std::string& path) {
  auto archive = std::make_shared<Archive>(path);
  std::optional<Member> member = archive->next();
  if (!archive->has_members() && !archive->is_compressed()) return std::nullopt;
  Member matrix{0, "", HUGE_VAL};
  std::vector<std::string> others;
  if (archive->has_members()) {
    std::vector<Member> members;
    for (; member; member = archive->next()) members.push_back(*member);
    matrix = choose_matrix(members, path);
    for (const Member& other : members) {
      if (other.number != matrix.number) others.push_back(printable(other.name.string()));
    }
    if (archive->is_compressed()) {  // The last member ends before the stream does.
      Archive stream(path, /*as_stream=*/true);
      stream.next();
      stream.drain();
    }
    archive = std::make_shared<Archive>(path);
    while ((member = archive->next()) && member->number != matrix.number) {
    }
  }
  return TextSource{std::bind_front(&Archive::read, archive), matrix.bytes, true,
                    printable(matrix.name.string()), others};
}

}  // namespace squall::spmv
