#pragma once

#include <squall/comm/decomposition.hpp>

#include <cstdint>
#include <vector>

namespace squall {

/// A box within a variable, slowest dimension first.
struct Slab {
  std::vector<std::int64_t> start;
  std::vector<std::int64_t> count;

  /// The number of values in it.
  std::int64_t size() const;
};

/// The boxes that make up `run`, a run of the values of `whole` in row-major order. They come in
/// that order, and none has more than `most` values.
std::vector<Slab> cut_slab(const Slab& whole, Interval run, std::int64_t most);

/// Copies the values of `part`, a box within `whole`, to their places among those of `whole`.
void copy_into_place(const Slab& part, const double* from, const Slab& whole, double* to);

}  // namespace squall
