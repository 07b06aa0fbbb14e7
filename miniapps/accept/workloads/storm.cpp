#include <accept/workloads/workload.hpp>

#include <storm/problem/cloudburst.hpp>
#include <storm/solver/solver.hpp>
#include <storm/storm.hpp>

namespace squall::accept {
namespace {

storm::Problem storm_problem(const Plan& plan) {
  const std::int64_t columns = std::array{32, 128, 512}[plan.size];
  return storm::cloudburst(columns, columns);
}

Measurement measure_storm(const Plan& plan, const Context& context) {
  storm::Config config;
  config.problem = storm_problem(plan);
  config.steps = std::array{8, 16, 64}[plan.size];
  return measurement_of(storm::run(config, context), "cell_steps_per_second");
}

Load storm_load(const Plan& plan, const Context& context) {
  constexpr int steps = 2;
  const storm::Problem problem = storm_problem(plan);
  const auto solver =
      std::make_shared<storm::Solver>(problem, storm::find_variant("tuned"), context.comm);
  return {problem.cell_count() * steps, [solver](std::uint64_t) {
            solver->set_initial_state();
            const double dt = solver->problem().dt;
            for (int step = 0; step < steps; ++step) solver->step(dt, step * dt);
            return solver->digest();
          }};
}

}  // namespace

Workload storm_workload() {
  return {.name = "storm",
          .rate_name = "storm_cell_steps_per_second",
          .digests = {0x93b8f2d76ec447b1, 0x7a8c9739d1396ba9, 0xbb9b60c8fb38691c},
          .measure = measure_storm,
          .make_load = storm_load};
}

}  // namespace squall::accept
