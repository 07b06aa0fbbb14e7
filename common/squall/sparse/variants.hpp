#pragma once

#include <memory>
#include <vector>

namespace squall::sparse {

class Format;
struct Source;

/// A way to store a matrix and multiply by it.
struct Variant {
  const char* name;
  const char* summary;
  std::unique_ptr<Format> (*make)(const Source&);
};

/// All the formats, by which `--kernels` chooses.
const std::vector<Variant>& variants();

}  // namespace squall::sparse
