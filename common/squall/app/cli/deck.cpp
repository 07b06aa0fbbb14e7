#include <squall/app/cli/options.hpp>

#include <squall/runtime/error.hpp>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

namespace squall {
namespace {

/// A value as it would be typed after its flag. The items of a list are joined with commas.
std::string as_typed(const toml::node& node, const std::string& origin) {
  if (const auto* const word = node.as_string()) return word->get();
  if (const auto* const whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* const real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* const truth = node.as_boolean()) return truth->get() ? "true" : "false";
  if (const auto* const day = node.as_date()) return text(day->get());
  if (const auto* const moment = node.as_date_time()) return text(moment->get());
  const auto* const list = node.as_array();
  require(list != nullptr, origin, " must be a number, a quoted string, true or false");
  std::string joined;
  for (const toml::node& item : *list)
    joined += (joined.empty() ? "" : ",") + as_typed(item, origin);
  return joined;
}

std::vector<std::string> values_of(const toml::node& node, const Option& option,
                                   const std::string& origin) {
  const auto* const list = node.as_array();
  require(list == nullptr || option.repeatable, origin, " takes one value, not a list");
  if (list == nullptr || (!list->empty() && list->front().is_number()))
    return {as_typed(node, origin)};
  std::vector<std::string> values;
  for (const toml::node& item : *list) values.push_back(as_typed(item, origin));
  return values;
}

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
void require_shallow(const std::string& content, const std::string& path) {
  constexpr std::int64_t most_dots = 4000;
  std::istringstream lines(content);
  std::int64_t dots = 0;
  for (std::string line; lines >> std::ws && std::getline(lines, line);) {
    // Only a line with a quote in it could lie in a long string, and then go on with keys.
    const bool is_comment = line.starts_with('#') && line.find("\"\"\"") == std::string::npos &&
                            line.find("'''") == std::string::npos;
    if (!is_comment) dots += std::ranges::count(line, '.');
  }
  require(dots <= most_dots, "the deck ", path, " has more than the limit of ", most_dots,
          " dots outside its lines of comment; a deck has only plain keys");
}

}  // namespace

Settings::Layer parse_deck(const std::vector<Option>& options, const std::string& content,
                           const std::string& path) {
  require_shallow(content, path);
  toml::table table;
  try {
    table = toml::parse(content);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    const std::string advice = advice_on_quotes(content, line);
    fail(path, ":", line, ": not valid TOML: ", advice.empty() ? error.description() : advice);
  }

  Settings::Layer layer;
  for (const auto& [key, node] : table) {
    const std::string place = text(path, ":", key.source().begin.line, ": ");
    const std::string name = plain_word(key.str());
    require(!node.is_table(), place, "[", key.str(),
            "] is a table, but a deck has only plain keys");
    const auto option = std::find_if(options.begin(), options.end(),
                                     [&](const Option& o) { return o.name == name; });
    require(option != options.end(), place, "unknown key \"", key.str(), "\"",
            suggestion(name, names_of(options)));
    require(!layer.contains(name), place, name, " is given twice");
    layer[name] = {values_of(node, *option, place + name), place + name};
  }
  require(path.empty() || !layer.empty(), "the deck ", path, " is empty: it has no setting");
  return layer;
}

}  // namespace squall
