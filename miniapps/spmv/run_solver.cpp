#include <spmv/modes.hpp>
#include <spmv/product.hpp>
#include <spmv/solution.hpp>
#include <spmv/verify.hpp>

#include <squall/app/probe/repeat.hpp>

#include <cmath>

namespace squall::spmv {

DeviceValues run_solver(const DeviceMatrix& matrix, const Config& config, const Context& context,
                        Result& result) {
  const Communicator& comm = context.comm;
  std::optional<Solution> solution;
  const double setup_seconds = comm.max(timed(
      "set-up", [&] { solution.emplace(matrix, config.kernels, comm, config.preconditioner); }));
  announce_format(solution->description(), config, context, result);
  const DeviceValues b = solution->b();
  const bool b_is_zero = largest_magnitude(b, comm) == 0;
  comm.all_succeed([&] {
    require(!b_is_zero || matrix.shape.rows == 0,
            "the matrix is not positive definite: it takes the usual x to zero");
  });

  sparse::CgOutcome outcome{};
  const Batches timing = time_batches(comm, "solve", config.repeats,
                                      [&] { outcome = solution->solve(config.limits); });

  const ScopedTimer checks("checks");
  DeviceValues x = solution->x();
  const double tolerance = config.limits.tolerance;
  const double seconds = timing.seconds_each();
  const double rate = static_cast<double>(outcome.iterations) / seconds;
  const double flops = comm.sum(solution->flops());
  result.problem.insert(result.problem.end(), {{"solve", config.solve},
                                               {"tolerance", tolerance},
                                               {"max_iterations", config.limits.max_iterations}});
  // Reports without this setting are of Jacobi's, and must still compare as the same problem.
  if (config.preconditioner != Config().preconditioner)
    result.problem.emplace_back("preconditioner", config.preconditioner);
  result.metrics.insert(result.metrics.end(),
                        {{"iterations", outcome.iterations},
                         {"residual", outcome.residual},
                         {"scaled_residual", outcome.scaled_residual},
                         {"solution_error", distance_from_usual_x(matrix, x, comm)},
                         {"seconds", seconds},
                         {"repeats", timing.count},
                         {"iterations_per_second", rate},
                         {"flops_per_second", flops * rate},
                         {"bytes_per_second", comm.sum(solution->bytes()) * rate},
                         {"setup_seconds", setup_seconds},
                         {"seconds_to_solution", setup_seconds + seconds}});
  add_timings(result.metrics, timing);
  result.checks = {
      verify_rows(matrix, b, comm),
      Check::at_most("converged", std::max(outcome.residual, outcome.scaled_residual), tolerance,
                     text("it has stopped after ", outcome.iterations,
                          " iterations; raise --max-iterations or --tolerance")),
      verify_residual(matrix, b, x, outcome.residual, comm),
      verify_residual(matrix, b, x, outcome.scaled_residual, comm, RowScale::diagonal)};
  result.digest = checksums(matrix, x, comm).digest;
  result.traffic = solution->traffic();
  result.working_bytes = result.traffic.front().working_bytes;
  return x;
}

}  // namespace squall::spmv
