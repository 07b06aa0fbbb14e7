#pragma once

#include <squall/runtime/table.hpp>

namespace squall::squaresum {

struct Kernels;

/// One way to sum.
struct Variant {
  const char* name;
  const char* summary;
  bool within_one_ulp;  ///< of the exact sum; otherwise each term may add a rounding error
  const Kernels& kernels;
};

const std::vector<Variant>& variants();

inline const Variant& find_variant(const std::string& name) {
  return find_entry(variants(), name, "kernel variant");
}

}  // namespace squall::squaresum
