#include <spmv/generate.hpp>
#include <spmv/spmv.hpp>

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

}  // namespace

Program program() {
  return {
      .app = "spmv",
      .summary = "Multiplies a sparse matrix by the vector x[j] = 1 + (j mod 7) / 8.",
      .options = {{"matrix", "FILE.mtx[.gz]", "a Matrix Market file"},
                  {"generate", "KIND:SIZE",
                   "or stencil7:N, stencil27:N, mesh:N, rmat:SCALE (stencil7:64)"},
                  {"seed", "N", "of a generated matrix (0)"},
                  {"repeats", "N", "how many products to time (about half a second)"}},
      .kernels = {{"reference", "compressed rows, one row a thread"},
                  {"vector", "compressed rows, several lanes a row"},
                  {"merge", "compressed rows, with rows and entries split evenly by merge path"},
                  {"sell", "sliced ELLPACK with sorted rows, SELL-32-256"},
                  {"tuned",
                   "slices that store their columns in as few bytes as the structure allows"}},
      .reads = {"matrix"},
      .writes = {},
      .prepare = [](const Settings& settings, const RunOptions& options) {
        return [config = read_config(settings, options)](const Communicator& comm) {
          return run(config, comm);
        };
      }};
}

}  // namespace squall::spmv
