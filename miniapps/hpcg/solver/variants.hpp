#pragma once

#include <vector>

namespace squall::hpcg {

struct Source;
struct System;

/// A way to store the matrices, and the kernels that work on it.
struct Variant {
  const char* name;
  const char* summary;
  System (*make)(Source);
};

/// All of them, by which `--kernels` chooses.
const std::vector<Variant>& variants();

}  // namespace squall::hpcg
