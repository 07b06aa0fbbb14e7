#include <spmv/generate.hpp>
#include <spmv/spmv.hpp>

#include <squall/sparse/variants.hpp>

namespace squall::spmv {
namespace {

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  if (settings.one_of({"matrix", "generate"}) == "matrix") {
    config.matrix = settings.input_path("matrix");
  } else {
    config.generate = plain_word(settings.string("generate", config.generate));
    if (!parse_recipe(config.generate)) settings.reject("generate", recipe_rule);
  }
  config.seed = settings.integer("seed", 0, 0, std::int64_t{1} << 53);
  config.repeats = settings.integer("repeats", 0, 1, 1'000'000'000);
  return config;
}

Job job_of(const Config& config) {
  return {[config](const Context& context) { return run(config, context); }};
}

}  // namespace

Result run(const Config& config, const Communicator& comm) {
  return job_of(config)(comm, config.quiet);
}

Program program() {
  return {.app = "spmv",
          .summary = "Multiplies a sparse matrix by the vector x[j] = 1 + (j mod 7) / 8.",
          .options = {{"matrix", "FILE",
                       "a Matrix Market file, which may be compressed or in an archive"},
                      {"generate", "KIND:SIZE",
                       "or stencil7:N, stencil27:N, mesh:N, rmat:SCALE (stencil7:64)"},
                      {"seed", "N", "of a generated matrix (0)"},
                      {"repeats", "N", "how many products to time (about half a second)"}},
          .kernels = describe_variants(sparse::variants()),
          .reads = {"matrix"},
          .writes = {},
          .prepare = [](const Settings& settings, const RunOptions& options) {
            return job_of(read_config(settings, options));
          }};
}

}  // namespace squall::spmv
