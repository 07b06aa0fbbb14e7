#include <weather/checks/checks.hpp>

#include <weather/checks/wave_check.hpp>

#include <array>
#include <cmath>

namespace squall::weather {
namespace {

/// A value from the literature. It holds at `time`, on cells no larger than `spacing`.
struct Published {
  const char* benchmark;
  const char* metric;
  double value;
  double tolerance;
  double time;
  double spacing;
};

constexpr std::array<Published, 4> published{{{"straka", "front_metres", 15537, 250, 900, 50},
                                              {"straka", "theta_min", -9.77, 0.3, 900, 50},
                                              {"bryan-fritsch", "w_min", -8.58, 0.75, 1000, 100},
                                              {"bryan-fritsch", "w_max", 14.54, 0.75, 1000, 100}}};

bool is_at(double time, double wanted) { return std::abs(time - wanted) < 1e-6; }

/// How far right of the centre theta' last crosses -1 K in the lowest row.
double front_metres(const Solver& solver) {
  const Decomposition& block = solver.block();
  std::vector<double> row(block.x.total);
  if (block.z.own.first == 0) {
    const std::vector<double> own = solver.get_rows(rho_theta, Form::primitive, {0, 1});
    std::copy(own.begin(), own.end(), row.begin() + block.x.own.first);
  }
  solver.comm().sum_each(row);
  for (auto i = std::ssize(row) - 2; i >= 0; --i) {
    if (row[i] > -1 || row[i + 1] <= -1) continue;
    const double cells = static_cast<double>(i) + 0.5 + (-1 - row[i]) / (row[i + 1] - row[i]);
    return cells * solver.problem().dx() - solver.problem().length / 2;
  }
  return 0;
}

void check_benchmark(const std::string& benchmark, const Problem& problem, bool finished,
                     Result& result) {
  const std::string obstacle =
      finished ? obstacle_to_benchmark(benchmark, problem, result.metric("time"))
               : "the run stopped early";
  for (const Published& p : published) {
    if (benchmark != p.benchmark) continue;
    result.checks.push_back(obstacle.empty()
                                ? Check::between(p.metric, result.metric(p.metric),
                                                 p.value - p.tolerance, p.value + p.tolerance)
                                : Check::skipped(p.metric, obstacle));
  }
}

bool is_mini_weather_test(const Problem& problem, double time) {
  Problem test = standard_case("thermal");
  test.nx = 100;
  test.nz = 50;
  test.single_precision = problem.single_precision;
  return problem.identity() == test.identity() && is_at(time, 400);
}

Check check_digest(const Expectations& expected, std::uint64_t known, std::uint64_t found,
                   Bits bits, bool finished) {
  if (!finished) return Check::skipped("digest", "the run stopped early");
  if (expected.digest_is_decks && bits == Bits::of_platform)
    return Check::skipped("digest", "kernels that depend on the platform's pow took earlier steps");
  if (expected.digest_is_decks && bits == Bits::unknown && found != known) {
    return Check::skipped(
        "digest",
        "it differs, but the checkpoint does not say which kernels took the earlier steps");
  }
  return Check::known_digest(found, known);
}

}  // namespace

std::string obstacle_to_benchmark(const std::string& benchmark, const Problem& problem,
                                  double time) {
  const double spacing = std::max(problem.dx(), problem.dz());
  for (const Published& p : published) {
    if (benchmark == p.benchmark && (!is_at(time, p.time) || spacing > p.spacing))
      return text("published for ", p.time, " s on cells of ", p.spacing, " m or less");
  }
  return "";
}

void judge_state(const Problem& problem, const Expectations& expected, const Solver& solver,
                 const Lineage& lineage, Result& result) {
  const bool finished = result.metric("finished") != 0;
  const Totals& initial = lineage.initial;
  const Totals now = solver.totals();
  const double d_mass = (now.mass_departure - initial.mass_departure) / initial.mass;
  const double d_te =
      (now.mini_weather_energy - initial.mini_weather_energy) / initial.mini_weather_energy;
  const Extremes w = solver.extremes(rho_w);
  const Extremes theta = solver.extremes(rho_theta);
  result.metrics.insert(result.metrics.end(),
                        {{"d_mass", d_mass},
                         {"d_te", d_te},
                         {"d_energy", (now.energy - initial.energy) / initial.energy},
                         {"w_min", w.min},
                         {"w_max", w.max},
                         {"theta_min", theta.min},
                         {"theta_max", theta.max}});
  if (expected.benchmark == "straka")
    result.metrics.emplace_back("front_metres", front_metres(solver));

  result.checks.push_back(
      problem.inflow > 0 ? Check::skipped("mass", "the inflow adds mass")
                         : Check::at_most("mass", d_mass, problem.single_precision ? 1e-7 : 1e-13));
  if (finished && is_mini_weather_test(problem, result.metric("time")))
    result.checks.push_back(Check::between("energy", d_te, -4.5e-5, 0));
  check_benchmark(expected.benchmark, problem, finished, result);
  if (problem.wave != 0) judge_wave(problem, solver, result);
  if (expected.digest) {
    result.checks.push_back(
        check_digest(expected, *expected.digest, result.digest, lineage.bits, finished));
  } else if (!expected.digest_skipped.empty()) {
    result.checks.push_back(Check::skipped("digest", expected.digest_skipped));
  }
}

}  // namespace squall::weather
