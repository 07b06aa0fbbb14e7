#include <squall/runtime/error.hpp>

#include <array>
#include <cmath>

namespace squall {

std::string printable(std::string_view words, std::size_t most) {
  std::string shown(words.substr(0, most));
  for (char& letter : shown) letter = letter < ' ' || letter > '~' ? '?' : letter;
  return shown;
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return text(std::round(bytes * 10) / 10, ' ', units[unit]);
}

}  // namespace squall
