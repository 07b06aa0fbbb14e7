#pragma once

// What the writers share.

#include <squall/app/report/report.hpp>
#include <squall/math/median.hpp>

#include <string>

namespace squall::accept {

/// The text in valid UTF-8, with a space in place of each character that XML forbids.
inline std::string one_line(std::string words) {
  words = valid_utf8(words);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = words.find(forbidden, at)) != std::string::npos;)
      words.replace(at, forbidden.size(), " ");
  }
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
