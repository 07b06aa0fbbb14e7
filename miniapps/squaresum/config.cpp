#include <squaresum/squaresum.hpp>
#include <squaresum/variants.hpp>

#include <squall/io/variable_reader.hpp>

namespace squall::squaresum {
namespace {

Config read_config(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.repeats = settings.integer("repeats", 0, 1, 1'000'000'000);
  config.seed = settings.integer("seed", 0, 0, std::int64_t{1} << 53);
  config.raw = settings.flag("raw");
  if (settings.one_of({"input", "n"}) == "input" && settings.one_of({"input", "data"}) == "input") {
    config.input = settings.input_path("input");
    config.variable = settings.string("variable");
    if (config.variable.empty()) settings.reject("input", "needs --variable NAME");
  } else {
    const auto causes =
        settings.has("input") ? std::vector<std::string>{"n", "data"} : std::vector<std::string>{};
    settings.unused("variable", causes, "needs --input FILE.nc");
    if (config.raw) settings.unused("raw", causes, "needs --input FILE.nc");
    config.n = settings.integer("n", config.n, 0, 1'000'000'000'000);
    config.data = settings.choice("data", {"index", "random", "wide"});
  }
  if (config.seed != 0 && config.data == "index")
    settings.unused("seed", {"input", "data"}, "needs --data random or --data wide");
  return config;
}

Job job_of(const Config& config) {
  Job job([config](const Context& context) { return run(config, context); });
  if (config.input.empty()) {
    job.description.shared_bytes = config.data == "index" ? 0 : 8 * static_cast<double>(config.n);
  } else {
    job.description.scaling = {.obstacle = "--input takes the terms from a file"};
    job.describe_from_files = [config,
                               description = job.description](const Communicator& comm) mutable {
      const VariableReader terms(comm, config.input, config.variable, config.raw);
      description.shared_bytes = 8 * static_cast<double>(terms.size());
      return description;
    };
  }
  return job;
}

}  // namespace

Program program() {
  return {
      .app = "squaresum",
      .summary = "Sums squares: of the indices, of generated doubles, or of a NetCDF variable.",
      .options = joined(
          {{{"n", "N", "the number of terms (1e8)"},
            {"data", "KIND", "index (default), random in [-1, 1), or wide, over 600 binary orders"},
            {"seed", "N", "of the generated doubles (0)"},
            {"input", "FILE.nc", "take the values from this file"},
            {"variable", "NAME", "and from this variable"},
            {"raw", "", "sum the stored values, whatever their attributes say"}},
           with_effect(Effect::none,
                       {{"repeats", "N", "how often to time the sum (about half a second)"}})}),
      .kernels = describe_variants(variants()),
      .reads = {"input"},
      .writes = {},
      .prepare = [](const Settings& settings,
                    const RunOptions& options) { return job_of(read_config(settings, options)); },
      .begins_itself = true,
      .figure_of_merit = "terms_per_second",
      .scaling = {.sizes = {{"n"}}}};
}

}  // namespace squall::squaresum
