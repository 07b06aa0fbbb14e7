#include <squall/app/cli/settings.hpp>

#include <squall/runtime/table.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>

namespace squall {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1] ? 1 : 0)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

template <class T> std::optional<T> parse(std::string_view word) {
  word.remove_prefix(std::min(word.size(), word.find_first_not_of(" \t")));
  word = word.substr(0, word.find_last_not_of(" \t\r") + 1);
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace

std::string plain_word(std::string_view word) {
  std::string plain(word);
  for (char& letter : plain) {
    letter =
        letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return plain;
}

std::string suggestion(const std::string& word, const std::vector<std::string>& known,
                       const std::string& prefix) {
  const std::string start = plain_word(word.substr(0, 64));
  const auto nearest =
      std::min_element(known.begin(), known.end(), [&](const auto& a, const auto& b) {
        return edit_distance(start, a) < edit_distance(start, b);
      });
  return nearest == known.end() ? "" : text("; did you mean ", prefix, *nearest, "?");
}

std::optional<double> parse_real(std::string_view word) {
  const auto value = parse<double>(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
  if (const auto value = parse<std::int64_t>(word)) return value;
  const auto real = parse_real(word);
  if (!real || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

Settings::Settings(Layer flags, Layer deck, std::string deck_path)
    : flags_(std::move(flags)), deck_(std::move(deck)), deck_path_(std::move(deck_path)) {}

const Setting* Settings::find(const std::string& key) const {
  for (const Layer* const layer : {&flags_, &deck_}) {
    if (const auto entry = layer->find(key); entry != layer->end()) return &entry->second;
  }
  return nullptr;
}

std::string Settings::objection(const std::string& key, const std::string& why) const {
  const Setting* const setting = find(key);
  if (setting == nullptr) return text("--", key, " ", why);
  std::string shown;
  for (const std::string& value : setting->values) shown += " \"" + value + "\"";
  return text(setting->origin, shown, " ", why);
}

void Settings::reject(const std::string& key, const std::string& why) const {
  fail(objection(key, why));
}

void Settings::reject_value(const std::string& key, const std::string& why) const {
  throw BadValue(objection(key, why));
}

std::vector<std::string> Settings::list(const std::string& key) const {
  const Setting* const setting = find(key);
  return setting != nullptr ? setting->values : std::vector<std::string>{};
}

std::string Settings::string(const std::string& key, const std::string& fallback) const {
  if (!has(key)) return fallback.empty() ? fallback : resolve(key, fallback);
  const std::vector<std::string> values = list(key);
  if (values.size() != 1 || values[0].empty()) reject_value(key, "must have one value");
  return resolve(key, values[0]);
}

bool Settings::flag(const std::string& key) const {
  return resolve(key, choice(key, {"false", "true"}) == "true");
}

std::int64_t Settings::integer(const std::string& key, std::int64_t fallback, std::int64_t least,
                               std::int64_t most) const {
  if (!has(key)) return resolve(key, fallback);
  const auto value = parse_integer(string(key));
  if (!value || *value < least || *value > most)
    reject_value(key, text("must be a whole number from ", least, " to ", most));
  return resolve(key, *value);
}

double Settings::real(const std::string& key, double fallback, double least, double most) const {
  if (!has(key)) return resolve(key, fallback);
  const auto value = parse_real(string(key));
  if (!value || *value < least || *value > most)
    reject_value(key, text("must be a number from ", least, " to ", most));
  return resolve(key, *value);
}

std::string Settings::choice(const std::string& key,
                             const std::vector<std::string>& choices) const {
  std::string word = plain_word(string(key, choices.front()));
  if (std::find(choices.begin(), choices.end(), word) != choices.end()) return resolve(key, word);
  reject_value(key, "must be one of " + comma_list(choices) + suggestion(word, choices));
}

std::string Settings::input_path(const std::string& key) const {
  if (!has(key) || has_flag(key)) return string(key);
  return resolve(key, (std::filesystem::path(deck_path_).parent_path() / string(key)).string());
}

std::string Settings::one_of(const std::vector<std::string>& keys) const {
  for (const Layer* const layer : {&flags_, &deck_}) {
    std::string given;
    for (const std::string& key : keys) {
      if (!layer->contains(key)) continue;
      if (!given.empty())
        throw BadValue(
            text(layer->at(key).origin, " and ", layer->at(given).origin, " exclude each other"));
      given = key;
    }
    if (given.empty()) continue;
    for (const std::string& key : keys) {
      if (key != given) unused(key, {given}, "gives way to --" + given);
    }
    return given;
  }
  return "";
}

void Settings::unused(const std::string& key, const std::vector<std::string>& causes,
                      const std::string& why) const {
  const Setting* const setting = find(key);
  if (setting == nullptr) return;
  const auto is_flag = [&](const std::string& cause) { return has_flag(cause); };
  if (has_flag(key) || std::ranges::none_of(causes, is_flag)) reject(key, why);
  notes_.ignored(setting->origin, ", which ", why);
}

}  // namespace squall
