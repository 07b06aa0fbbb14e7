#pragma once

#include <squall/app/cli/settings.hpp>
#include <squall/runtime/table.hpp>

#include <string>
#include <vector>

namespace squall {

/// What a change of a setting may alter.
enum class Effect : std::uint8_t {
  answer,  ///< the result, and so the digest
  checks,  ///< what is checked and against which limits, but never the digest
  none,    ///< neither: only how the run is made, and what it prints and writes
};

/// A long flag, which is also a key of the deck.
struct Option {
  std::string name;
  std::string value;  ///< what the help calls its value; empty for a switch
  std::string help;
  bool repeatable = false;
  Effect effect = Effect::answer;
  bool may_be_number = false;  ///< An option that a program reads names no file if it is a number.
};

/// The options, each marked with this effect.
std::vector<Option> with_effect(Effect effect, std::vector<Option> options);

/// One list after the other.
std::vector<Option> joined(const std::vector<std::vector<Option>>& lists);

/// What the words of a command give: its flags, and its deck if it names one.
struct CommandLine {
  Settings::Layer flags;
  std::string deck_path;
};

/// Reads `[DECK] --flag value ...`. An unknown flag throws an Error that suggests the nearest.
CommandLine parse_command_line(const std::vector<Option>& options,
                               const std::vector<std::string>& words);

/// The path of a deck. If there is no such file, a name such as `thermal`, `thermal.toml` or
/// `inputs/thermal.toml` stands for the deck that was installed with the program.
std::string find_deck(const std::string& name);

/// Reads the text of a TOML deck. Errors name `path` and the line.
Settings::Layer parse_deck(const std::vector<Option>& options, const std::string& content,
                           const std::string& path);

/// A line for each option, under a heading for its effect.
std::string describe_options(const std::vector<Option>& options);

}  // namespace squall
