#include <suite/suite.hpp>

namespace squall::suite {
namespace {

Job prepare(const Settings& settings, const RunOptions& options) {
  Config config;
  static_cast<RunOptions&>(config) = options;
  config.size = settings.choice("size", {size_names.begin(), size_names.end()});
  config.repeats = settings.integer("repeats", config.repeats, 1, 100'000);
  Job job([config](const Context& context) { return run(config, context); });
  constexpr std::array bytes{0.5e9, 4e9, 32e9};
  job.description.own_bytes =
      bytes[std::ranges::find(size_names, config.size) - size_names.begin()];
  return job;
}

}  // namespace

Program program() {
  return {.app = "suite",
          .summary = "Benchmarks a machine with fixed problems, of which each rank has one share.",
          .options = {{"size", "small|medium|large",
                       "a rank needs about 0.5, 4 or 32 GB of device memory (small)"},
                      {"repeats", "N", "rounds, in each of which every problem is timed (15)",
                       false, Effect::none}},
          .kernels = {},
          .reads = {},
          .writes = {},
          .prepare = prepare,
          .figure_of_merit = "score",
          .scaling = {.by_itself = true}};
}

}  // namespace squall::suite
