#pragma once

// What the two passes for CPUs share.

#include <weather/physics/domain.hpp>
#include <weather/tuned/field.hpp>
#include <weather/tuned/simd.hpp>

#include <algorithm>

namespace squall::weather {

/// `Size` cells of a row, in the form that vectors want: each variable apart.
template <class Real, int Size> struct alignas(Simd<Real>) CellBuffer {
  Real values[variables][Size];

  [[gnu::always_inline]] Cell<Real> load(Index n) const {
    return {{values[0][n], values[1][n], values[2][n], values[3][n]}};
  }

  [[gnu::always_inline]] void store(Index n, const Cell<Real>& cell) {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) values[v][n] = cell[v];
  }

  /// The cells from place n on, one in each lane.
  [[gnu::always_inline]] Cell<Simd<Real>> load_lanes(Index n = 0) const {
    return {{Simd<Real>::load(values[0] + n), Simd<Real>::load(values[1] + n),
             Simd<Real>::load(values[2] + n), Simd<Real>::load(values[3] + n)}};
  }

  [[gnu::always_inline]] void store_lanes(const Cell<Simd<Real>>& cells, Index n = 0) {
    SQUALL_UNROLL
    for (int v = 0; v < variables; ++v) cells[v].store(values[v] + n);
  }

  [[gnu::always_inline]] void copy_from(const CellArray<Real>& field, int i, int k, int count,
                                        int at) {
    for (int v = 0; v < variables; ++v) copy(&field(v, i, k), count, values[v] + at);
  }

  [[gnu::always_inline]] void copy_to(const CellArray<Real>& field, int i, int k, int count,
                                      int at) const {
    for (int v = 0; v < variables; ++v) copy(values[v] + at, count, &field(v, i, k));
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

private:
  [[gnu::always_inline]] static void copy(const Real* from, int count, Real* to) {
    if (count == Simd<Real>::lanes) return Simd<Real>::load(from).store(to);
    std::copy_n(from, count, to);
  }
};

}  // namespace squall::weather
