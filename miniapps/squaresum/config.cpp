#include <squaresum/squaresum.hpp>
#include <squaresum/variants.hpp>

namespace squall::squaresum {
namespace {

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.repeats = settings.integer("repeats", 0, 1, 1'000'000'000);
  if (settings.one_of({"input", "n"}) == "input" && settings.one_of({"input", "data"}) == "input") {
    config.input = settings.input_path("input");
    config.variable = settings.string("variable");
    config.raw = settings.flag("raw");
    if (config.variable.empty()) settings.reject("input", "needs --variable NAME");
    return config;
  }
  if (settings.has_flag("input")) settings.reject("input", "and --data exclude each other");
  if (settings.has_flag("variable")) settings.reject("variable", "needs --input FILE.nc");
  if (settings.has_flag("raw")) settings.reject("raw", "needs --input FILE.nc");
  config.n = settings.integer("n", config.n, 0, 1'000'000'000'000);
  config.data = settings.choice("data", {"index", "random", "wide"});
  config.seed = settings.integer("seed", 0, 0, std::int64_t{1} << 53);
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
  return {.app = "squaresum",
          .summary = "Sums squares: of the indices, of generated doubles, or of a NetCDF variable.",
          .options = {{"n", "N", "the number of terms (1e8)"},
                      {"data", "KIND",
                       "index (default), random in [-1, 1), or wide, over 600 binary orders"},
                      {"seed", "N", "of the generated doubles (0)"},
                      {"input", "FILE.nc", "take the values from this file"},
                      {"variable", "NAME", "and from this variable"},
                      {"raw", "", "sum the stored values, whatever their attributes say"},
                      {"repeats", "N", "how often to time the sum (about half a second)"}},
          .kernels = describe_variants(variants()),
          .reads = {"input"},
          .writes = {},
          .prepare = [](const Settings& settings, const RunOptions& options) {
            return job_of(read_config(settings, options));
          }};
}

}  // namespace squall::squaresum
