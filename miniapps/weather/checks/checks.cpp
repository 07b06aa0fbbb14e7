#include <weather/checks/checks.hpp>

#include <atmosphere/benchmarks.hpp>
#include <weather/checks/wave_check.hpp>

#include <array>
#include <cmath>

namespace squall::weather {
namespace {

/// Its values hold at `time`, on cells no larger than `spacing`.
struct Benchmark {
  const char* name;
  std::span<const PublishedValue> values;
  double time;
  double spacing;
};

constexpr std::array<Benchmark, 3> benchmarks{
    {{"none", {}, 0, 0},
     {"straka", atmosphere::straka, 900, 50},
     {"bryan-fritsch", atmosphere::bryan_fritsch, 1000, 100}}};

bool is_at(double time, double wanted) { return std::abs(time - wanted) < 1e-6; }

double front_metres(const Solver& solver) {
  const Subdomain& block = solver.block();
  const std::vector<double> own = block.z.own.first == 0
                                      ? solver.get_rows(rho_theta, Form::primitive, {0, 1})
                                      : std::vector<double>();
  return atmosphere::front_metres(solver.comm(), own, block.x.own.first, block.x.total,
                                  solver.problem().length);
}

bool is_mini_weather_test(const Problem& problem, double time) {
  Problem test = standard_case("thermal");
  test.nx = 100;
  test.nz = 50;
  test.single_precision = problem.single_precision;
  return problem.identity() == test.identity() && is_at(time, 400);
}

}  // namespace

NamedTotals conserved_totals(const Solver& solver) {
  const Totals totals = solver.totals();
  return {{"mass-departure", totals.mass_departure},
          {"mass", totals.mass},
          {"mini-weather-energy", totals.mini_weather_energy},
          {"energy", totals.energy}};
}

std::string obstacle_to_benchmark(const std::string& benchmark, const Problem& problem,
                                  double time) {
  const Benchmark& b = find_entry(benchmarks, benchmark, "benchmark");
  if (b.values.empty() ||
      (is_at(time, b.time) && std::max(problem.dx(), problem.dz()) <= b.spacing))
    return "";
  return text("published for ", b.time, " s on cells of ", b.spacing, " m or less");
}

void judge_state(const Problem& problem, const std::string& benchmark, const Solver& solver,
                 const NamedTotals& initial, Result& result) {
  const bool finished = result.metric("finished") != 0;
  const NamedTotals now = conserved_totals(solver);
  const auto change = [&](const char* name) { return now.at(name) - initial.at(name); };
  const double d_mass = change("mass-departure") / initial.at("mass");
  const double d_te = change("mini-weather-energy") / initial.at("mini-weather-energy");
  const Extremes w = solver.extremes(rho_w);
  const Extremes theta = solver.extremes(rho_theta);
  result.metrics.insert(result.metrics.end(),
                        {{"d_mass", d_mass},
                         {"d_te", d_te},
                         {"d_energy", change("energy") / initial.at("energy")},
                         {"w_min", w.min},
                         {"w_max", w.max},
                         {"theta_min", theta.min},
                         {"theta_max", theta.max}});
  if (benchmark == "straka") result.metrics.emplace_back("front_metres", front_metres(solver));

  result.checks.push_back(
      problem.inflow > 0 ? Check::skipped("mass", "the inflow adds mass")
                         : Check::at_most("mass", d_mass, problem.single_precision ? 1e-7 : 1e-13));
  if (finished && is_mini_weather_test(problem, result.metric("time")))
    result.checks.push_back(Check::between("energy", d_te, -4.5e-5, 0));
  check_published(find_entry(benchmarks, benchmark, "benchmark").values,
                  obstacle_to_benchmark(benchmark, problem, result.metric("time")), result);
  if (problem.wave != 0) judge_wave(problem, solver, result);
}

}  // namespace squall::weather
