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

}  // namespace

Settings::Layer parse_deck(const std::vector<Option>& options, const std::string& content,
                           const std::string& path) {
  toml::table table;
  try {
    table = toml::parse(content);
  } catch (const toml::parse_error& error) {
    fail(path, ":", error.source().begin.line, ": not valid TOML: ", error.description());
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
  return layer;
}

}  // namespace squall
