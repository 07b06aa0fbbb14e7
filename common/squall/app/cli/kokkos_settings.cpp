// The functions of options.hpp for Kokkos's own flags and variables, on which it would abort.

#include <squall/app/cli/options.hpp>

#include <squall/runtime/error.hpp>

#include <algorithm>
#include <cstdlib>

namespace squall {
namespace {

/// Each but the two that ask for help is also a variable, as in KOKKOS_NUM_THREADS.
std::vector<Option> kokkos_options() {
  return {{"kokkos-num-threads", "N", ""},        {"kokkos-device-id", "N", ""},
          {"kokkos-map-device-id-by", "HOW", ""}, {"kokkos-tools-libs", "FILE", ""},
          {"kokkos-tools-args", "TEXT", ""},      {"kokkos-tools-help", "", ""},
          {"kokkos-disable-warnings", "", ""},    {"kokkos-print-configuration", "", ""},
          {"kokkos-tune-internals", "", ""},      {"kokkos-help", "", ""}};
}

void check_values(const Settings& settings) {
  settings.integer("kokkos-num-threads", 1, 1, 4096);
  settings.integer("kokkos-device-id", 0, 0, 4096);
  const std::string how = settings.string("kokkos-map-device-id-by", "random");
  if (how != "mpi_rank" && how != "random")
    settings.reject("kokkos-map-device-id-by", "must be one of mpi_rank, random");
  for (const char* const key :
       {"kokkos-disable-warnings", "kokkos-print-configuration", "kokkos-tune-internals"})
    settings.choice(key, {"yes", "no", "true", "false", "1", "0"});
}

}  // namespace

std::vector<std::string> take_kokkos_flags(std::vector<std::string>& words) {
  const auto first = std::stable_partition(words.begin(), words.end(), [](const std::string& word) {
    return !word.starts_with("--kokkos-");
  });
  std::vector<std::string> flags(first, words.end());
  words.erase(first, words.end());
  return flags;
}

void check_kokkos_flags(const std::vector<std::string>& flags) {
  const std::vector<Option> known = kokkos_options();
  for (const std::string& flag : flags) {
    const bool takes_value = std::any_of(known.begin(), known.end(), [&](const Option& o) {
      return "--" + o.name == flag && !o.value.empty();
    });
    require(!takes_value, flag, " needs its value after an equals sign");
    check_values({parse_command_line(known, {flag}).flags, {}, ""});
  }
}

void check_kokkos_variables() {
  Settings::Layer variables;
  for (const Option& option : kokkos_options()) {
    std::string name = option.name;
    for (char& letter : name) letter = letter == '-' ? '_' : static_cast<char>(letter - 'a' + 'A');
    if (const char* const value = std::getenv(name.c_str()))
      variables[option.name] = {{value}, "the variable " + name};
  }
  check_values({variables, {}, ""});
}

}  // namespace squall
