#pragma once

#include <storm/problem/problem.hpp>

namespace squall::storm {

/// The undisturbed air at one height.
struct Air {
  double theta;
  double u = 0;
  double v = 0;
  double vapour = 0;    ///< the mixing ratio, or its cap if there is a humidity
  double humidity = 0;  ///< the relative one, or 0
};

/// One choice of --case. Apart from its air it only sets defaults, which flags and decks override.
struct Case {
  const char* name;
  Problem usual;  ///< without its name, its bubble and its time step
  double time;
  Bump bubble;  ///< over the middle of the domain; none if it has no amplitude
  Air (*air)(double z);
};

/// The first is the default.
const std::vector<Case>& cases();
const Case& find_case(const std::string& name);

/// That of the problem's sounding, or else of its case.
Air air_at(const Problem& problem, double z);

/// The case's bubble in this problem's domain.
std::vector<Bump> usual_bubbles(const Problem& problem);

/// A case as it is without any flag. It has no time step yet.
Problem standard_case(const std::string& name);

/// That of the air of the exact wave, in kelvin.
inline constexpr double wave_temperature = 250;

}  // namespace squall::storm
