#include <squall/app/cli/options.hpp>

#include <squall/app/cli/toml.hpp>
#include <squall/runtime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace squall {
namespace {

/// A value as it would be typed after its flag. The items of a list are joined with commas.
std::string as_typed(const Toml& node, const std::string& origin) {
  if (node.kind == Toml::Kind::value)
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, node.value);
  require(node.kind == Toml::Kind::list, origin,
          " must be a number, a quoted string, true or false");
  std::string joined;
  for (const Toml& item : node.items)
    joined += (joined.empty() ? "" : ",") + as_typed(item, origin);
  return joined;
}

bool is_number(const Toml& node) {
  return std::holds_alternative<double>(node.value) ||
         std::holds_alternative<std::int64_t>(node.value);
}

std::vector<std::string> values_of(const Toml& node, const Option& option,
                                   const std::string& origin) {
  const bool is_list = node.kind == Toml::Kind::list;
  require(!is_list || option.repeatable, origin, " takes one value, not a list");
  if (!is_list || (!node.items.empty() && is_number(node.items.front())))
    return {as_typed(node, origin)};
  std::vector<std::string> values;
  values.reserve(node.items.size());
  for (const Toml& item : node.items) values.push_back(as_typed(item, origin));
  return values;
}

}  // namespace

Settings::Layer parse_deck(const std::vector<Option>& options, const std::string& content,
                           const std::string& path) {
  const Toml deck = parse_toml("deck", content, path);
  Settings::Layer layer;
  for (const Toml& node : deck.items) {
    const std::string place = text(path, ":", node.line, ": ");
    const std::string name = plain_word(node.key);
    require(node.kind != Toml::Kind::table, place, "[", node.key,
            "] is a table, but a deck has only plain keys");
    const auto option = std::find_if(options.begin(), options.end(),
                                     [&](const Option& o) { return o.name == name; });
    require(option != options.end(), place, "unknown key \"", node.key, "\"",
            suggestion(name, names_of(options)));
    require(!layer.contains(name), place, name, " is given twice");
    layer[name] = {values_of(node, *option, place + name), place + name};
  }
  require(path.empty() || !layer.empty(), "the deck ", path, " is empty: it has no setting");
  return layer;
}

}  // namespace squall
