#include <squall/app/cli/toml.hpp>

#include <squall/runtime/error.hpp>

// A heading such as "[=" breaks one of the assertions of toml++ 3.3, just before it would report
// the flaw. With NDEBUG they become assumptions, so both forms are switched off.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>

namespace squall {
namespace {

/// Advice for a line whose value is a word or a path without quotes, or else an empty string.
std::string advice_on_quotes(const std::string& content, std::size_t number) {
  std::istringstream lines(content);
  std::string line;
  for (std::size_t n = 0; n < number; ++n) std::getline(lines, line);
  line = line.substr(0, line.find('#'));
  line.erase(line.find_last_not_of(" \t\r") + 1);
  const std::size_t equals = line.find('=');
  const std::size_t value = line.find_first_not_of(" \t", equals + 1);
  if (equals == std::string::npos || value == std::string::npos ||
      line.find_first_of("\"'[{", value) != std::string::npos)
    return "";
  const auto is_toml = [](const std::string& trial) {
    try {
      return !toml::parse(trial).empty();
    } catch (const toml::parse_error&) {
      return false;
    }
  };
  const std::string quoted = line.substr(0, value) + '"' + line.substr(value) + '"';
  return !is_toml(line) && is_toml(quoted) ? "the value needs quotes: " + printable(quoted) : "";
}

/// Each dot in a key opens a table, and the parser takes a level of the stack for each table.
void require_shallow(const std::string& role, const std::string& content, const std::string& path) {
  constexpr std::int64_t most_dots = 4000;
  std::istringstream lines(content);
  std::int64_t dots = 0;
  for (std::string line; lines >> std::ws && std::getline(lines, line);) {
    // Only a line with a quote in it could lie in a long string, and then go on with keys.
    const bool is_comment = line.starts_with('#') && line.find("\"\"\"") == std::string::npos &&
                            line.find("'''") == std::string::npos;
    if (!is_comment) dots += std::ranges::count(line, '.');
  }
  require(dots <= most_dots, "the ", role, ' ', path, " has more than the limit of ", most_dots,
          " dots outside its lines of comment");
}

/// Whatever lies deeper than `levels` is of the kind `other`.
Toml tree_of(const toml::node& node, std::string key, std::size_t line, int levels) {
  Toml tree{std::move(key), line, Toml::Kind::value};
  if (const auto* const word = node.as_string()) {
    tree.value = word->get();
  } else if (const auto* const whole = node.as_integer()) {
    tree.value = whole->get();
  } else if (const auto* const real = node.as_floating_point()) {
    tree.value = real->get();
  } else if (const auto* const truth = node.as_boolean()) {
    tree.value = truth->get();
  } else if (const auto* const day = node.as_date()) {
    tree.value = text(day->get());
  } else if (const auto* const moment = node.as_date_time()) {
    tree.value = text(moment->get());
  } else if (node.is_array() && levels > 0) {
    tree.kind = Toml::Kind::list;
    for (const toml::node& item : *node.as_array())
      tree.items.push_back(tree_of(item, "", line, levels - 1));
  } else if (node.is_table() && levels > 0) {
    tree.kind = Toml::Kind::table;
    for (const auto& [name, item] : *node.as_table())
      tree.items.push_back(tree_of(item, std::string(name), name.source().begin.line, levels - 1));
  } else {
    tree.kind = Toml::Kind::other;
  }
  return tree;
}

}  // namespace

Toml parse_toml(const std::string& role, const std::string& content, const std::string& path) try {
  require_shallow(role, content, path);
  return tree_of(toml::parse(content), "", 0, 8);
} catch (const toml::parse_error& error) {
  const std::size_t line = error.source().begin.line;
  const std::string advice = advice_on_quotes(content, line);
  fail(path, ":", line, ": not valid TOML: ", advice.empty() ? error.description() : advice);
}

}  // namespace squall
