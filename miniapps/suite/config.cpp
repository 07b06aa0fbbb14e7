#include <suite/suite.hpp>

#include <storm/problem/cloudburst.hpp>

namespace squall::suite {
namespace {

Job prepare(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.size = settings.choice("size", {size_names.begin(), size_names.end()});
  config.repeats = settings.integer("repeats", config.repeats, 1, 100'000);
  config.is_strong = settings.choice("scaling", {"weak", "strong"}) == "strong";
  if (settings.flag("skip-output"))
    std::erase_if(config.unscored, [](const Problem& each) { return each.name == "output"; });
  Job job([config](const Context& context) { return run(config, context); });
  constexpr std::array bytes{0.9e9, 6e9, 37e9};
  job.description.scaling =
      Scaling{.by_itself = !config.is_strong,
              .obstacle = config.is_strong ? "--scaling strong keeps it fixed" : ""};
  const std::size_t size = std::ranges::find(size_names, config.size) - size_names.begin();
  (config.is_strong ? job.description.shared_bytes : job.description.own_bytes) = bytes[size];
  if (config.is_strong)  // The storm has the smallest grid.
    job.description.grid = storm::cloudburst(storm_columns[size], storm_columns[size]).grid_axes();
  return job;
}

}  // namespace

Program program() {
  return {
      .app = "suite",
      .summary = "Benchmarks a machine with fixed problems, and gives it a score.",
      .options = {{"size", "small|medium|large",
                   "a rank needs about 0.9, 6 or 37 GB of device memory (small)"},
                  {"scaling", "weak|strong",
                   "each rank has problems of that size, or all share them (weak)"},
                  {"skip-output", "", "do not measure the speed of writing into the working folder",
                   false, Effect::checks},
                  {"repeats", "N", "rounds, in each of which every problem is timed (15)", false,
                   Effect::none}},
      .kernels = {},
      .reads = {},
      .writes = {},
      .prepare = prepare,
      .figure_of_merit = "score",
      .scaling = {.by_itself = true},
      .gives_evidence = true};
}

}  // namespace squall::suite
