#pragma once

#include <vector>

namespace squall::sparse {

struct LinearSystem;
struct SystemSource;

/// A preconditioner that needs nothing but the matrix.
struct PreconditionerKind {
  const char* name;
  bool has_own_format;  ///< and so takes no kernel variant
  LinearSystem (*make)(const SystemSource&);
};

/// All of them, by which `--preconditioner` chooses. The first is the default.
const std::vector<PreconditionerKind>& preconditioners();

}  // namespace squall::sparse
