#include <squall/io/detail/paths.hpp>

#include <squall/runtime/error.hpp>

#include <filesystem>

namespace squall {

std::string resolved_path(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int link = 0; link < most_links && fs::is_symlink(target, error); ++link)
    target = target.parent_path() / fs::read_symlink(target, error);
  target = fs::weakly_canonical(target, error);
  return error ? path : target.string();
}

std::string path_beside(const std::string& path, const std::string& prefix,
                        const std::string& suffix) {
  constexpr std::size_t longest_name = 255;
  const std::filesystem::path file = resolved_path(path);
  std::string name = file.filename().string();
  if (prefix.size() + name.size() + suffix.size() > longest_name)
    name = text("squall-", std::hex, std::hash<std::string>()(name));
  return (file.parent_path() / (prefix + name + suffix)).string();
}

}  // namespace squall
