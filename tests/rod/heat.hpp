#pragma once

#include <squall/app/program.hpp>

namespace heat {

struct Config : squall::RunOptions {
  std::int64_t n = 0;
  std::int64_t steps = 0;
};

std::vector<squall::KernelVariant> list_variants();
squall::Result run(const Config& config, const squall::Context& context);

}  // namespace heat
