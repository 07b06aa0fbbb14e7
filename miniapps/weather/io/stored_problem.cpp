#include <weather/io/stored_problem.hpp>

#include <atmosphere/sounding_file.hpp>
#include <weather/problem/problem_settings.hpp>

#include <squall/simulation/identity.hpp>

#include <limits>

namespace squall::weather {

Fields problem_attributes(const Problem& problem) {
  Fields all{{"bubbles_wrap", problem.bubbles_wrap}};
  if (!problem.sounding.empty())
    all.emplace_back("squall_sounding", sounding_text(problem.sounding));
  return all;
}

std::optional<Problem> stored_problem(const std::map<std::string, Attribute>& attributes,
                                      const std::string& path) {
  const auto identity = attributes.find("squall_problem");
  if (identity == attributes.end()) return std::nullopt;
  Settings::Layer layer = settings_of_identity(identity->second.words, path, {"bubble"});
  if (layer.contains("damping-rate")) layer.erase("hyperviscosity");
  const Settings settings({}, layer, "");

  Sounding sounding;
  if (const auto lines = attributes.find("squall_sounding"); lines != attributes.end())
    sounding = atmosphere::parse_stored_sounding(lines->second.words, path + ": squall_sounding");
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

Problem checkpoint_problem(CheckpointHeader& header, const std::string& path) {
  std::optional<Problem> problem = stored_problem(header.attributes, path);
  if (!problem) fail("the checkpoint ", path, " is damaged: it has no problem");
  const auto wrap = header.attributes.find("bubbles_wrap");
  problem->bubbles_wrap =
      wrap != header.attributes.end() && wrap->second.numbers == std::vector{1.0};
  if (header.dt == 0) header.dt = problem->dt();
  return *problem;
}

}  // namespace squall::weather
