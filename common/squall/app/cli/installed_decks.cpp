#include <squall/app/cli/options.hpp>

#include <filesystem>

namespace squall {

std::string find_deck(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::path given(name);
  const bool is_name = !given.has_parent_path() || given.parent_path() == "inputs";
  // A folder may have the name of the deck whose results it holds.
  const bool is_own = fs::exists(given, absent) && !fs::is_directory(given, absent);
  if (name.empty() || !is_name || is_own) return name;

  const fs::path prefix = fs::read_symlink("/proc/self/exe", absent).parent_path().parent_path();
  fs::path installed = prefix / "share/squall/inputs" / given.filename();
  if (installed.extension() != ".toml") installed += ".toml";
  return fs::is_regular_file(installed, absent) ? installed.string() : name;
}

}  // namespace squall
