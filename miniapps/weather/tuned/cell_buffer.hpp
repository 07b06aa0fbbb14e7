#pragma once

// What the two passes for CPUs share.

#include <weather/physics/domain.hpp>
#include <weather/tuned/field.hpp>

#include <algorithm>

namespace squall::weather {

/// Asks for part `part` of `parts` of the cache lines of `count` cells from (i, k).
template <class Real>
void prefetch_cells(const Field<Real>& field, int i, int k, int count, int part, int parts) {
  constexpr int line = 64 / sizeof(Real);
  for (int n = part * line; n < count; n += parts * line) {
    for (int v = 0; v < variables; ++v) prefetch(&field(v, i + n, k));
  }
}

/// `Size` cells in the form that vector loops want: each variable apart.
template <class Real, int Size> struct alignas(64) CellBuffer {
  Real values[variables][Size];

  [[gnu::always_inline]] Cell<Real> load(int n) const {
    return {{values[0][n], values[1][n], values[2][n], values[3][n]}};
  }

  [[gnu::always_inline]] void store(int n, const Cell<Real>& cell) {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) values[v][n] = cell[v];
  }

  void copy_from(const Field<Real>& field, int i, int k, int count, int at) {
    for (int v = 0; v < variables && count > 0; ++v)
      std::copy_n(&field(v, i, k), count, values[v] + at);
  }

  void copy_to(const Field<Real>& field, int i, int k, int count, int at) const {
    for (int v = 0; v < variables; ++v) std::copy_n(values[v] + at, count, &field(v, i, k));
  }

  /// Adds a stage's sources to the cells from place `at` on, which are `columns` of row k.
  void add_sources(const Domain<Real>& domain, Range columns, int k, const Stage<Real>& stage,
                   int at) {
    if (!domain.has_sources(columns, {k, k + 1})) return;
    for (int i = columns.begin; i < columns.end; ++i, ++at) {
      Cell<Real> cell = load(at);
      domain.add_sources(cell, domain.wrapped(i), k, stage);
      store(at, cell);
    }
  }
};

/// Loops run over whole multiples of this many cells, so that they need no scalar remainder.
template <class Real> inline constexpr int vector_cells = 64 / sizeof(Real);

}  // namespace squall::weather
