// Times the solver of the course's project, and writes a report that squall-plot can draw.

#include <project.hpp>
#include <project/domain.hpp>

#include <squall/app/probe/memory.hpp>
#include <squall/app/program.hpp>
#include <squall/math/digest.hpp>
#include <squall/timer/timer.hpp>

namespace squall::project {
namespace {

/// The largest difference from the reference equations, after a few steps on a small grid.
double error_on_a_small_grid(const Communicator& comm) {
  const Domain domain{std::max(32, 2 * comm.size()), 16};
  const std::vector<double> start = domain.thermal({0, domain.nx});
  Solver solver(domain.part(comm), domain.cut(start, domain.columns(comm)));
  constexpr int steps = 20;
  for (int step = 0; step < steps; ++step) solver.step(step, domain.dt());
  const auto expected = domain.cut(domain.advanced(start, steps), domain.columns(comm));
  const std::vector<double> found = solver.state();
  double largest = 0;
  for (std::size_t n = 0; n < expected.size(); ++n) {
    const double error = std::abs(found.at(n) - expected[n]);
    largest = std::isnan(error) ? INFINITY : std::max(largest, error);
  }
  return comm.max(largest);
}

Result time_solver(const Domain& domain, std::int64_t steps, const Communicator& comm) {
  const double cells = static_cast<double>(domain.nx) * domain.nz;
  Result result;
  result.working_bytes = 3 * 4 * sizeof(double) * cells / comm.size();
  require_memory(comm, "the grid", result.working_bytes, result.working_bytes);
  result.checks = {Check::at_most("reference", error_on_a_small_grid(comm), 1e-9,
                                  "the solver is wrong; check-exercises says more")};

  Solver solver(domain.part(comm), domain.thermal(domain.columns(comm)));
  solver.step(0, domain.dt());
  comm.barrier();
  const double seconds = comm.max(timed("steps", [&] {
    for (int step = 1; step <= steps; ++step) solver.step(step, domain.dt());
  }));
  // The background weighs about 1.5e8 kg for each metre of depth.
  result.checks.push_back(Check::at_most("mass", comm.max(std::abs(solver.mass())) / 1.5e8, 1e-13));

  const std::vector<double> state = solver.state();
  const Interval own = domain.columns(comm);
  for (std::int64_t n = 0; n < std::ssize(state); ++n)
    result.digest += digest_term(n / own.size * domain.nx + own.first + n % own.size, state[n]);
  result.digest = comm.sum(result.digest);

  const double rate = cells * static_cast<double>(steps) / seconds;
  result.problem = {{"nx", std::int64_t{domain.nx}}, {"nz", std::int64_t{domain.nz}}};
  result.metrics = {{"seconds", seconds},
                    {"steps", steps},
                    {"cell_steps_per_second", rate},
                    {"bytes_per_second", bytes_a_cell_step * rate},
                    {"flops_per_second", 480 * rate}};  // as squall-weather counts them
  return result;
}

Job prepare(const Settings& settings, const RunOptions& /*options*/) {
  const auto nx = static_cast<int>(settings.integer("nx", 512, 8, 16384));
  const std::int64_t steps = settings.integer("steps", 20, 1, 1'000'000);
  return {[=](const Context& context) {
    require(nx >= 2 * context.comm.size(), "--nx must give each rank two columns");
    return time_solver({nx, nx / 2}, steps, context.comm);
  }};
}

}  // namespace
}  // namespace squall::project

int main(int argc, char** argv) {
  return squall::run_program({.app = "project",
                              .summary = "Times the weather solver of the course's project.",
                              .options = {{"nx", "N", "columns; there are half as many rows (512)"},
                                          {"steps", "N", "how many steps to time (20)"}},
                              .kernels = {},
                              .reads = {},
                              .writes = {},
                              .prepare = squall::project::prepare,
                              .figure_of_merit = "cell_steps_per_second",
                              .scaling = {.sizes = {{"nx", 2}}}},
                             argc, argv);
}
