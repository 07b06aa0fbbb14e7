#include <weather/problem/exact_wave.hpp>

#include <squall/runtime/table.hpp>

namespace squall::weather {
namespace {

/// One choice of --case. It only sets defaults, which flags and decks then override.
struct Case {
  const char* name;
  void (*set_up)(Problem&);
};

// A bubble is {kelvin, x, z, radius in x, radius in z}.

void thermal(Problem& p) { p.bubbles = {{3, p.length / 2, 2000, 2000, 2000}}; }

void collision(Problem& p) {
  p.bubbles = {{20, p.length / 2, 2000, 2000, 2000}, {-20, p.length / 2, 8000, 2000, 2000}};
}

void density_current(Problem& p) { p.bubbles = {{-20, p.length / 2, 5000, 4000, 2000}}; }

void gravity_waves(Problem& p) {
  p.buoyancy_frequency = 0.02;
  p.wind = 15;
  p.updraft = 0.03;
}

void injection(Problem& p) { p.inflow = 50; }

void exact_wave(Problem& p) {
  p.theta = 250;
  p.buoyancy_frequency = isothermal_frequency(p.theta);
  p.wind = 20;
  p.wave = 1e-4;
}

const std::vector<Case>& cases() {
  static const std::vector<Case> table{{"thermal", thermal},
                                       {"collision", collision},
                                       {"density-current", density_current},
                                       {"gravity-waves", gravity_waves},
                                       {"injection", injection},
                                       {"exact-wave", exact_wave}};
  return table;
}

}  // namespace

const std::vector<std::string>& case_names() {
  static const std::vector<std::string> names = names_of(cases());
  return names;
}

Problem standard_case(const std::string& name, double length) {
  Problem problem;
  problem.name = name;
  problem.length = length;
  find_entry(cases(), name, "case").set_up(problem);
  return problem;
}

}  // namespace squall::weather
