#include <squall/simulation/identity.hpp>

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace squall {
namespace {

/// Each line of an identity, under its name.
std::multimap<std::string, std::string> lines_of(const std::string& identity,
                                                 const std::vector<std::string>& ignored) {
  std::multimap<std::string, std::string> named;
  std::istringstream lines(identity);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) named.emplace(line.substr(0, line.find('=')), line);
  }
  for (const std::string& name : ignored) named.erase(name);
  return named;
}

}  // namespace

std::string identity_of(const Fields& problem) {
  std::string lines;
  for (const auto& [name, value] : problem) {
    const std::string words =
        std::visit([](const auto& plain) { return fmt::format("{}", plain); }, value);
    require(words.find('\n') == std::string::npos, "the setting ", name, " has a line break");
    lines += text(name, '=', words, '\n');
  }
  return lines;
}

std::string difference_between(const std::string& stored, const std::string& own,
                               const std::vector<std::string>& ignored) {
  auto theirs = lines_of(stored, ignored);
  std::string there;
  std::string here;
  for (const auto& [key, line] : lines_of(own, ignored)) {
    const auto other = theirs.extract(key);
    if (other && other.mapped() == line) continue;
    there += (there.empty() ? "" : ", ") + (other ? printable(other.mapped()) : "no " + key);
    here += (here.empty() ? "" : ", ") + line;
  }
  for (const auto& [key, line] : theirs) {
    there += (there.empty() ? "" : ", ") + printable(line);
    here += (here.empty() ? "no " : ", no ") + printable(key);
  }
  return here.empty() ? "" : "it has " + there + ", but this run has " + here;
}

Settings::Layer settings_of_identity(const std::string& identity, const std::string& path,
                                     const std::vector<std::string>& lists) {
  Settings::Layer layer;
  std::istringstream stream(identity);
  for (std::string name, value; std::getline(stream, name, '=') && std::getline(stream, value);) {
    Setting& setting = layer[plain_word(name)];
    setting = {{printable(value, value.size())}, text(path, ": ", printable(name))};
    if (std::ranges::count(lists, plain_word(name)) == 0) continue;
    std::istringstream words(setting.values[0]);
    setting.values = {std::istream_iterator<std::string>(words), {}};
  }
  return layer;
}

std::string checksum_of(const std::string& words) {
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : words) hash = (hash ^ byte) * 0x100000001B3U;
  return digest_text(hash);
}

}  // namespace squall
