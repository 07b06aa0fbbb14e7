#include <spmv/generate.hpp>
#include <spmv/market.hpp>
#include <spmv/spmv.hpp>

#include <squall/sparse/definite.hpp>
#include <squall/sparse/preconditioners.hpp>
#include <squall/sparse/variants.hpp>

namespace squall::spmv {
namespace {

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  if (settings.has("solve")) {
    config.solve = settings.choice("solve", {"cg"});
    config.generate = "poisson27:64";
  }
  for (const char* const key : {"preconditioner", "tolerance", "max-iterations"}) {
    if (config.solve.empty() && settings.has(key)) settings.reject(key, "needs --solve cg");
  }
  config.preconditioner = settings.choice("preconditioner", names_of(sparse::preconditioners()));
  if (find_entry(sparse::preconditioners(), config.preconditioner, "preconditioner")
          .has_own_format &&
      config.kernels != "tuned")
    settings.reject("kernels", text("cannot be used with ", config.preconditioner,
                                    ", which has a format of its own"));
  sparse::CgLimits& limits = config.limits;
  limits.tolerance = settings.real("tolerance", limits.tolerance, 1e-16, 0.5);
  limits.max_iterations =
      settings.integer("max-iterations", limits.max_iterations, 1, 1'000'000'000);
  if (settings.one_of({"matrix", "generate"}) == "matrix") {
    config.matrix = settings.input_path("matrix");
  } else {
    config.generate = plain_word(settings.string("generate", config.generate));
    if (!parse_recipe(config.generate)) settings.reject("generate", recipe_rule);
    if (!config.solve.empty() && !config.generate.starts_with("poisson") &&
        parse_recipe(config.generate)->rows() > 1)
      settings.reject(
          "generate",
          "has random values, so it is not symmetric; the solver needs a Poisson matrix");
  }
  config.seed = settings.integer("seed", 0, 0, std::int64_t{1} << 53);
  if (config.seed != 0 && (!config.matrix.empty() || config.generate.starts_with("poisson")))
    settings.unused("seed", {"matrix", "generate", "solve"}, "needs a matrix with random values");
  config.repeats = settings.integer("repeats", 0, 1, 1'000'000'000);
  return config;
}

void describe_matrix(const std::string& name, const MatrixShape& shape, double entries,
                     Description& description) {
  description.shared_bytes = host_bytes(shape, entries);
  description.require_enough_ranks = [=](int ranks) {
    require_enough_ranks("the matrix " + name, shape, ranks);
  };
}

Description describe_file(const Config& config, Description description, const Communicator& comm) {
  constexpr double most_bytes = 1 << 28;  // This may run on a login node.
  const auto [size, matrix] = preview_market(config.matrix, comm, most_bytes);
  describe_matrix(config.matrix, size.shape, size.entries, description);
  if (!matrix) description.unchecked = {"matrix"};
  if (!config.solve.empty()) sparse::require_real_and_square(size.shape);
  if (!config.solve.empty() && matrix) sparse::positive_diagonal(*matrix, comm);
  return description;
}

Job job_of(const Config& config) {
  Job job([config](const Context& context) { return run(config, context); });
  const std::optional<Recipe> recipe = parse_recipe(config.generate);
  if (config.matrix.empty() && recipe) {
    const bool is_graph = recipe->kind == "rmat";
    job.description.scaling = {
        .sizes = {{"generate", is_graph ? 1 : 3, recipe->kind + ':', is_graph}}};
    const auto entries = static_cast<double>(recipe->rows() * recipe->entries_a_row());
    describe_matrix(config.generate, {recipe->rows(), recipe->rows()}, entries, job.description);
  } else {
    job.description.scaling = {.obstacle = "--matrix is a file"};
    job.describe_from_files = std::bind_front(describe_file, config, job.description);
  }
  return job;
}

}  // namespace

Program program() {
  return {
      .app = "spmv",
      .summary = "Multiplies a sparse matrix by the vector x[j] = 1 + (j mod 7) / 8.",
      .options = joined(
          {{{"matrix", "FILE", "a Matrix Market file, which may be compressed or in an archive"},
            {"generate", "KIND:SIZE",
             "or stencil7:N, stencil27:N, poisson7:N, poisson27:N, mesh:N, rmat:SCALE "
             "(stencil7:64, or poisson27:64 to solve)"},
            {"seed", "N", "of a generated matrix with random values (0)"},
            {"solve", "cg", "solve for that vector instead, by conjugate gradients"},
            {"preconditioner", "NAME",
             "of the solver: " + comma_list(names_of(sparse::preconditioners())) + " (jacobi)"},
            {"tolerance", "R", "the relative residuals at which the solver stops (1e-8)"},
            {"max-iterations", "N", "after which the solver fails (10000)"}},
           with_effect(
               Effect::none,
               {{"repeats", "N", "how many products or solves to time (about half a second)"}})}),
      .kernels = describe_variants(sparse::variants()),
      .reads = {"matrix"},
      .writes = {},
      .prepare = [](const Settings& settings,
                    const RunOptions& options) { return job_of(read_config(settings, options)); },
      .begins_itself = true,
      .figure_of_merit = "flops_per_second",
      .scaling = {.sizes = {{"generate"}}}};
}

}  // namespace squall::spmv
