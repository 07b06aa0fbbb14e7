#include <storm/microphysics/schemes.hpp>

namespace squall::storm {

std::vector<std::string> scheme_names() { return Schemes::names(); }

std::vector<Species> species_of(const Problem& problem) {
  return Schemes::with(problem.microphysics, [](auto scheme) {
    const auto all = scheme.species();
    return std::vector(all.begin(), all.end());
  });
}

}  // namespace squall::storm
