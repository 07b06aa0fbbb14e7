#pragma once

// What the writers share.

#include <squall/math/median.hpp>

#include <string>

namespace squall::accept {

/// The text with a space in place of each control character.
inline std::string one_line(std::string words) {
  std::replace_if(
      words.begin(), words.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return words;
}

/// Text as it must stand inside XML or HTML.
inline std::string escaped(const std::string& words) {
  std::string safe;
  for (const char letter : one_line(words)) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? "&#" + std::to_string(letter) + ";" : std::string(1, letter);
  }
  return safe;
}

/// How one rate varies over the ranks, of which there is at least one.
struct Spread {
  double least;
  double middle;
  double most;

  explicit Spread(const std::vector<double>& values)
      : least(*std::min_element(values.begin(), values.end())),
        middle(median(values)),
        most(*std::max_element(values.begin(), values.end())) {}
};

}  // namespace squall::accept
