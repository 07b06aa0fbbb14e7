#include "heat.hpp"

using namespace squall;

Job prepare(const Settings& settings, const RunOptions& options) {
  const heat::Config config{options, settings.integer("n", 1000, 1, 1'000'000'000),
                            settings.integer("steps", 100, 1, 1'000'000'000)};
  return [config](const Context& context) { return heat::run(config, context); };
}

int main(int argc, char** argv) {
  const Program program{.app = "heat",
                        .summary = "Diffuses heat along a rod.",
                        .options = {{"n", "N", "cells (1000)"}, {"steps", "N", "steps (100)"}},
                        .kernels = heat::list_variants(),
                        .reads = {},
                        .writes = {},
                        .prepare = prepare};
  return run_program(program, argc, argv);
}
