#include <squall/io/file_kind.hpp>

#include <fstream>
#include <tuple>

namespace squall {
namespace {

std::string head_of(const std::string& path) {
  std::string head(std::size_t{1} << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(head.data(), std::ssize(head));
  head.resize(file.gcount());
  return head;
}

/// The header of a classic file holds its attributes as plain text, with a zero after each.
auto marks_of_netcdf(std::string_view head) {
  const std::string_view history = head.substr(std::min(head.find("written by "), head.size()));
  return std::tuple(head.starts_with("CDF"),
                    head.find("squall_checkpoint_format") != std::string_view::npos,
                    head.find("squall_series_only") != std::string_view::npos,
                    head.find("cf_role") != std::string_view::npos,
                    std::string(history.substr(0, history.find('\0'))));
}

}  // namespace

FileKind text_with(std::string start, std::string mark) {
  return [start = std::move(start), mark = std::move(mark)](std::string_view head) {
    return head.starts_with(start) && head.find(mark) != std::string_view::npos;
  };
}

FileKind kind_of_netcdf(const std::string& path) {
  return [marks = marks_of_netcdf(head_of(path))](std::string_view head) {
    return marks_of_netcdf(head) == marks;
  };
}

bool is_of_kind(const std::string& path, const FileKind& kind) { return kind(head_of(path)); }

}  // namespace squall
