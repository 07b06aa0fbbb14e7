#include <weather/io/stored_problem.hpp>

#include <weather/io/sounding_file.hpp>
#include <weather/problem_settings.hpp>

#include <iterator>
#include <limits>

namespace squall::weather {

void store_problem(NetcdfFile& file, const Problem& problem) {
  file.set_attribute(NetcdfFile::global, "squall_problem", problem.identity());
  if (!problem.sounding.empty())
    file.set_attribute(NetcdfFile::global, "squall_sounding", sounding_text(problem.sounding));
}

Settings::Layer stored_settings(const std::string& lines, const std::string& path) {
  Settings::Layer layer;
  std::istringstream stream(lines);
  for (std::string name, values; std::getline(stream, name, '=') && std::getline(stream, values);) {
    std::istringstream words(printable(values, values.size()));
    layer[plain_word(name)] = {{std::istream_iterator<std::string>(words), {}},
                               text(path, ": ", printable(name))};
  }
  return layer;
}

std::optional<Problem> stored_problem(const std::map<std::string, Attribute>& attributes,
                                      const std::string& path) {
  const auto identity = attributes.find("squall_problem");
  if (identity == attributes.end()) return std::nullopt;
  Settings::Layer layer = stored_settings(identity->second.words, path);
  if (layer.contains("damping-rate")) layer.erase("hyperviscosity");
  const Settings settings({}, layer, "");

  Sounding sounding;
  if (const auto lines = attributes.find("squall_sounding"); lines != attributes.end())
    sounding = parse_stored_sounding(lines->second.words, path + ": squall_sounding");
  Problem problem = overridden(case_of(settings), settings, sounding);
  constexpr double largest = std::numeric_limits<double>::max();
  problem.origin = settings.string("origin");
  problem.time_offset = settings.real("time-offset", 0, -largest, largest);
  if (!problem.origin.empty()) problem.wave = 0;

  const std::string difference = problem.difference_from(identity->second.words);
  require(difference.empty(), "this release does not understand the problem in ", path, ": ",
          difference);
  return problem;
}

}  // namespace squall::weather
