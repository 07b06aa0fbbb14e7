#pragma once

#include <squall/app/report/result.hpp>

namespace squall {

/// A TOML document, or a part of one.
struct Toml {
  /// What a part is.
  enum class Kind : std::uint8_t { value, list, table, other };

  std::string key;
  std::size_t line = 0;
  Kind kind = Kind::other;
  Value value{};  ///< a date is a string
  std::vector<Toml> items{};
};

/// `role` is what a message calls the file, as in "deck".
Toml parse_toml(const std::string& role, const std::string& content, const std::string& path);

}  // namespace squall
