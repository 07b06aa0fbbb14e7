#include <weather/io/sounding_file.hpp>

#include <squall/app/cli/settings.hpp>
#include <squall/runtime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace squall::weather {
namespace {

constexpr std::size_t most_levels = 20000;

/// The first `count` numbers of a line. As in Fortran, commas may part them, an exponent may start
/// with D, and whatever follows them is ignored.
std::vector<double> numbers_of(std::string line, std::size_t count, const char* meaning) {
  std::replace(line.begin(), line.end(), ',', ' ');
  std::istringstream words(line);
  std::vector<double> numbers;
  for (std::string word; numbers.size() < count && words >> word;) {
    std::string digits = word;
    std::replace_if(digits.begin(), digits.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');
    const std::optional<double> number = parse_real(digits);
    if (!number) fail('"', printable(word, 40), "\" is not a number; the line must hold ", meaning);
    numbers.push_back(*number);
  }
  require(numbers.size() == count, "it has only ", numbers.size(), " numbers, and must hold ",
          meaning);
  return numbers;
}

double within(double value, double least, double most, const char* what, const char* units) {
  require(value >= least && value <= most, what, " is ", value, ", but must be from ", least,
          " to ", most, ' ', units);
  return value;
}

void add_level(const std::string& line, bool is_first, std::vector<Sounding::Level>& levels) {
  const auto n = numbers_of(line, 5, "height, theta, mixing ratio, u and v");
  const Sounding::Level level{within(n[0], 0, 1e6, "the height", "m"),
                              within(n[1], 100, 1e5, "theta", "K"),
                              within(n[3], -300, 300, "u", "m/s")};
  if (is_first) levels[0].wind = level.wind;  // The first line of the file has none.
  if (is_first && level.z == 0) levels.clear();
  if (!levels.empty()) {
    require(level.z > levels.back().z, "the height ", level.z, " is not above the one before, ",
            levels.back().z);
  }
  levels.push_back(level);
  require(levels.size() <= most_levels + 1, "a sounding may have at most ", most_levels, " levels");
}

}  // namespace

Sounding parse_sounding(const std::string& content, const std::string& name) {
  double millibars = 0;
  std::vector<Sounding::Level> levels;
  std::istringstream lines(content);
  int number = 0;
  int lines_of_data = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    line = line.substr(0, line.find_first_of("#!"));
    if (line.find_first_not_of(" \t\r,") == std::string::npos) continue;
    try {
      if (++lines_of_data > 1) {
        add_level(line, lines_of_data == 2, levels);
        continue;
      }
      const auto n = numbers_of(line, 3, "the pressure, theta and mixing ratio at the ground");
      millibars = within(n[0], 100, 2000, "the pressure at the ground", "mb");
      levels.push_back({0, within(n[1], 100, 1000, "theta", "K"), 0});
    } catch (const Error& error) {
      fail(name, ':', number, ": ", error.what());
    }
  }
  require(levels.size() > 1, "the sounding ", name, " has no level above the ground");
  return {millibars, std::move(levels)};
}

std::string sounding_text(const Sounding& sounding) {
  std::string lines = fmt::format("{} {} 0\n", sounding.millibars(), sounding.levels()[0].theta);
  for (const Sounding::Level& level : sounding.levels())
    lines += fmt::format("{} {} 0 {} 0\n", level.z, level.theta, level.wind);
  return lines;
}

}  // namespace squall::weather
