#include <hpcg/solver/measurements.hpp>

#include <hpcg/checks/validity.hpp>
#include <hpcg/solver/variants.hpp>

#include <squall/app/probe/limits.hpp>
#include <squall/app/report/result.hpp>
#include <squall/pool/device_pool.hpp>
#include <squall/runtime/table.hpp>
#include <squall/sparse/conjugate_gradient.hpp>

namespace squall::hpcg {
namespace {

/// Collective. The seconds of some work on the slowest rank.
template <class Work>
double timed_on(const Communicator& comm, std::string_view label, const Work& work) {
  comm.barrier();
  return comm.max(timed(label, work));
}

/// Every solve starts from x = 0.
struct Solver {
  Vectors vectors;
  sparse::ConjugateGradient cg;
  Array<double*> b = vectors.right_side();
  Array<double*> x = vectors.zeros();

  Solver(const System& system, const Geometry& geometry, const Communicator& comm)
      : vectors{*system.matrix, geometry, comm},
        cg({system.matrix, system.cycle, {}}, comm, comm.halo_path()) {}

  sparse::CgOutcome operator()(const sparse::CgLimits& limits) {
    x = 0;
    return cg.iterate(b, x, limits);
  }
};

void count_entries(const Source& source, Measurements& found) {
  for (int level = 0; level < levels; ++level) {
    const Point sides = source.geometry.on_level(level).sides;
    const Index zeros =
        has_stored_zeros(source.comm) ? 27 * volume(sides) - Geometry{sides}.all_entries() : 0;
    found.entries[level] = source.comm.sum(std::ssize(source.levels[level].matrix.columns) - zeros);
  }
}

/// Finds the residual that the timed solver must reach. Returns the reference's sample product.
Array<double*> run_reference(const Source& source, Measurements& found) {
  const ScopedTimer timer("reference");
  const System system = make_reference(source);
  {
    Solver solve(system, source.geometry, source.comm);
    found.reference_seconds = timed_on(source.comm, "solve", [&] {
      found.reference_residual = solve({0, reference_iterations}).residual;
    });
  }
  return sample_product(system, {*system.matrix, source.geometry, source.comm});
}

/// The first solve may be slower than the sets, so they also go on until they have had their time.
void run_sets(Solver& solve, double seconds, const Context& context, Measurements& found) {
  const Communicator& comm = context.comm;
  sparse::CgOutcome outcome{};
  double first_seconds = 0;
  const std::optional<double> launches = count_launches([&] {
    first_seconds = timed_on(comm, "first set", [&] {
      outcome = solve({found.reference_residual * (1 + 1e-6), most_iterations});
    });
  });
  found.has_converged = outcome.converged;
  found.needed_iterations = outcome.iterations;
  found.iterations = std::max<std::int64_t>(outcome.iterations, reference_iterations);
  if (launches && outcome.iterations > 0)
    found.launches =
        *launches * static_cast<double>(found.iterations) / static_cast<double>(outcome.iterations);
  if (!outcome.converged) seconds = 0;
  const auto sets = static_cast<std::int64_t>(seconds / first_seconds) + 1;
  context.console.line(text(outcome.converged ? "it is reached after " : "it is not reached in ",
                            outcome.iterations, " iterations"));

  Progress progress(context.console);
  double total = 0;
  for (std::int64_t done = 0; done < sets || total < seconds; ++done) {
    found.set_seconds.push_back(
        timed_on(comm, "set", [&] { outcome = solve({0, found.iterations}); }));
    total += found.set_seconds.back();
    found.set_residuals.push_back(outcome.residual);
    const std::uint64_t digest = solve.vectors.digest(solve.x);
    if (done == 0) found.digest = digest;
    found.unequal_sets += digest == found.digest ? 0 : 1;
    progress.update(static_cast<double>(done + 1) / static_cast<double>(std::max(sets, done + 1)),
                    text("set ", done + 1));
  }
}

}  // namespace

Measurements measure(const Plan& plan, const Context& context) {
  const Communicator& comm = context.comm;
  const auto make = find_entry(variants(), plan.kernels, "kernel variant").make;
  Measurements found{plan.geometry};
  Source source{{}, plan.geometry, comm, plan.fault};
  found.setup_seconds =
      timed_on(comm, "set-up", [&] { source.levels = generate_levels(plan.geometry, comm); });
  count_entries(source, found);

  Array<double*> product = run_reference(source, found);
  context.console.line(text("after ", reference_iterations,
                            " iterations in the natural order, the scaled residual is ",
                            value_text(found.reference_residual)));

  System system;
  std::optional<Solver> solve;
  found.optimize_seconds = timed_on(comm, "optimisation", [&] {
    system = make(std::move(source));
    solve.emplace(system, plan.geometry, comm);
  });
  found.format = comm.broadcast(system.matrix->description());
  const Vectors& vectors = solve->vectors;
  {
    const ScopedTimer timer("checks");
    if (make != make_reference)
      found.product_error = distance(sample_product(system, vectors), product, comm);
    product = {};
    found.spectral = test_spectrum(system, vectors);
    found.symmetry = test_symmetry(system, vectors);
  }

  found.working_bytes = static_cast<double>(pool_stats().live_bytes);
  run_sets(*solve, plan.seconds, context, found);
  found.bytes_a_set =
      comm.sum(static_cast<double>(found.iterations) * solve->cg.bytes() + system.matrix->bytes());

  const ScopedTimer timer("checks");
  found.true_residual = true_residual(system, vectors, solve->b, solve->x);
  found.solution = DeviceValues::of(vectors.in_rows(solve->x));
  found.memory_bytes = comm.sum(static_cast<double>(pool_stats().high_water_bytes));
  return found;
}

}  // namespace squall::hpcg
