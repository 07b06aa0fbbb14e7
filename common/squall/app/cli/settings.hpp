#pragma once

#include <squall/app/cli/notes.hpp>
#include <squall/app/report/result.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

/// What was given for one key, as text, and where.
struct Setting {
  std::vector<std::string> values;  ///< more than one only for a key that may be repeated
  std::string origin;               ///< as in `--nx` or `thermal.toml:3: nx`
};

/// The error for a value that would be bad in any run, whatever the other settings and files are.
class BadValue : public Error {
public:
  using Error::Error;
};

/// The flags and the deck of one run. A flag overrides the deck. Each getter returns its default if
/// the key was not given, and throws a BadValue that names the origin and the value if it is bad.
class Settings {
public:
  /// What one source gives, by key.
  using Layer = std::map<std::string, Setting>;

  Settings() = default;
  /// `deck_path` is the file that `deck` was read from, and may be empty.
  Settings(Layer flags, Layer deck, std::string deck_path);

  /// Whether a flag or the deck gives this key.
  bool has(const std::string& key) const { return find(key) != nullptr; }
  /// Whether a flag gives it.
  bool has_flag(const std::string& key) const { return flags_.contains(key); }
  /// It is empty if there is no deck.
  const std::string& deck_path() const { return deck_path_; }
  /// The same settings without the flags.
  Settings deck_only() const { return {{}, deck_, deck_path_}; }

  /// The same settings, with `fallbacks` for the keys that neither a flag nor the deck gives.
  Settings with_fallbacks(const Layer& fallbacks) const {
    Settings all = *this;
    all.deck_.insert(fallbacks.begin(), fallbacks.end());
    return all;
  }

  /// The same settings without one key.
  Settings without(const std::string& key) const {
    Settings rest = *this;
    rest.flags_.erase(key);
    rest.deck_.erase(key);
    return rest;
  }

  /// The same settings for a trial, with notes and resolved values of their own.
  Settings detached() const { return {flags_, deck_, deck_path_}; }

  /// The value as it was given.
  std::string string(const std::string& key, const std::string& fallback = "") const;
  /// All the values of a key that may be repeated.
  std::vector<std::string> list(const std::string& key) const;
  /// Whether a switch is on.
  bool flag(const std::string& key) const;
  /// Also takes whole numbers written as 1e10.
  std::int64_t integer(const std::string& key, std::int64_t fallback, std::int64_t least,
                       std::int64_t most) const;
  /// A finite number from `least` to `most`.
  double real(const std::string& key, double fallback, double least, double most) const;
  /// One of `choices`, in any letter case. The first is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
  /// The path of a file to read. In a deck it is relative to the deck's folder.
  std::string input_path(const std::string& key) const;

  /// Which of several keys that exclude each other was given, or an empty string. A flag sets the
  /// deck's keys aside.
  std::string one_of(const std::vector<std::string>& keys) const;

  /// Accounts for a key that has no effect, because of the keys in `causes`. If it is from the deck
  /// and one of those is a flag, it is noted as ignored. Otherwise it is rejected, if it was given.
  void unused(const std::string& key, const std::vector<std::string>& causes,
              const std::string& why) const;

  /// What has been assumed or ignored while reading these settings.
  const Notes& notes() const { return notes_; }

  /// What a getter last returned for each key, which may be its default.
  const std::map<std::string, Value>& resolved() const { return *resolved_; }

  /// Throws an Error that says where `key` came from, and `why` its value is bad.
  [[noreturn]] void reject(const std::string& key, const std::string& why) const;
  /// The same with a BadValue.
  [[noreturn]] void reject_value(const std::string& key, const std::string& why) const;

private:
  std::string objection(const std::string& key, const std::string& why) const;
  const Setting* find(const std::string& key) const;
  template <class T> T resolve(const std::string& key, T value) const {
    (*resolved_)[key] = value;
    return value;
  }

  Layer flags_;
  Layer deck_;
  std::string deck_path_;
  Notes notes_;
  std::shared_ptr<std::map<std::string, Value>> resolved_ =
      std::make_shared<std::map<std::string, Value>>();
};

/// Lower case, with hyphens for underscores: the form in which keys and choices are compared.
std::string plain_word(std::string_view word);

/// "; did you mean ...?" for the nearest of `known`, after `prefix`.
std::string suggestion(const std::string& word, const std::vector<std::string>& known,
                       const std::string& prefix = "");

/// A finite number, with nothing but blanks around it.
std::optional<double> parse_real(std::string_view word);
/// The same for a whole number, which may be written as 1e10.
std::optional<std::int64_t> parse_integer(std::string_view word);

}  // namespace squall
