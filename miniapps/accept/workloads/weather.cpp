#include <accept/workloads/workload.hpp>

#include <weather/problem/windy_collision.hpp>
#include <weather/solver/solver.hpp>
#include <weather/weather.hpp>

namespace squall::accept {
namespace {

weather::Problem weather_problem(const Plan& plan) {
  const std::int64_t nx = std::array{512, 2048, 4096}[plan.size];
  return weather::windy_collision(nx, nx / 2);
}

Measurement measure_weather(const Plan& plan, const Context& context) {
  weather::Config config;
  config.problem = weather_problem(plan);
  config.steps = std::array{100, 400, 4000}[plan.size];
  return measurement_of(weather::run(config, context), "cell_steps_per_second");
}

Load weather_load(const Plan& plan, const Context& context) {
  constexpr std::int64_t steps = 8;
  const weather::Problem problem = weather_problem(plan);
  const auto solver = std::make_shared<weather::Solver>(problem, "tuned", context.comm);
  return {static_cast<double>(problem.nx * problem.nz * steps), [solver](std::uint64_t) {
            solver->set_initial_state();
            solver->advance(0, 2 * steps, solver->problem().dt());
            return solver->digest();
          }};
}

}  // namespace

Workload weather_workload() {
  return {.name = "weather",
          .rate_name = "weather_cell_steps_per_second",
          .digests = {0x4aef1a8edf5e585e, 0x6a9d34716ecd9c9c, 0x642b02e54d2a17a4},
          .measure = measure_weather,
          .make_load = weather_load,
          .in_report_digest = true};
}

}  // namespace squall::accept
