#pragma once

// Reproducible sums over vectors, at the speed of memory. A kernel walks its share of the vectors
// in tiles. It loads a tile into small arrays, may update it, and hands it to a RunningSum.

#include <squall/math/reproducible_sum.hpp>

namespace squall {

/// How `size` places are shared among the items of a launch. On a GPU, neighbouring items take
/// neighbouring places, several at once to hide the latency. On a CPU, each item takes one stretch.
/// Either form runs on any backend.
template <bool ForGpu = ExecTraits<>::is_gpu, int GpuDepth = 8> class VectorTiles {
public:
  static constexpr int width = ForGpu ? 256 : 1;
  static constexpr int depth = ForGpu ? GpuDepth : 128;
  using Values = double[depth];

  /// The places first, first + width and so on, as far as they are below `size`.
  struct Tile {
    Index first;
    Index size;

    /// Places beyond the end give 0. With `Once`, the values are not worth keeping in a cache.
    template <bool Once = false>
    KOKKOS_FORCEINLINE_FUNCTION void load(const double* vector, Values& values) const {
      const double* const from = vector + first;
      if constexpr (!ForGpu) {
        for (int n = 0; n < depth; n += 8) prefetch(from + 4 * depth + n);
      }
      if (is_whole()) {
        for_places(
            [&](int n) { values[n] = Once ? load_once(from + n * width) : from[n * width]; });
      } else {
        for_places([&](int n) { values[n] = first + n * width < size ? from[n * width] : 0; });
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void store(const Values& values, double* vector) const {
      const bool whole = is_whole();
      for_places([&](int n) {
        if (whole || first + n * width < size) vector[first + n * width] = values[n];
      });
    }

  private:
    KOKKOS_FORCEINLINE_FUNCTION bool is_whole() const { return first + (depth - 1) * width < size; }
  };

  /// Calls `visit(n)` for each place of a tile, in a loop that suits the processor.
  template <class Visit> KOKKOS_FORCEINLINE_FUNCTION static void for_places(const Visit& visit) {
    if constexpr (ForGpu) {
      SQUALL_UNROLL
      for (int n = 0; n < depth; ++n) visit(n);
    } else {
      for (int n = 0; n < depth; ++n) visit(n);
    }
  }

  /// `threads` is how many should run at once.
  VectorTiles(Index size, int threads)
      : size_(size),
        rows_((size + row - 1) / row),
        items_(std::clamp<Index>(rows_, 1, std::max(1, threads / width)) * width) {}

  Index items() const { return items_; }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(Index item, const Visit& visit) const {
    if constexpr (ForGpu) {
      for (Index first = item / width * row + item % width; first < size_; first += items_ * depth)
        visit(Tile{first, size_});
    } else {
      for (Index n = rows_ * item / items_; n < rows_ * (item + 1) / items_; ++n)
        visit(Tile{n * row, size_});
    }
  }

private:
  static constexpr Index row = Index{width} * depth;  // the places of `width` tiles
  Index size_;
  Index rows_;
  Index items_;
};

/// Adds tiles to a ReproducibleSum, which is complete once this is destroyed. It guesses that the
/// sum's bins are high enough, which is nearly always right, and so leaves a loop without branches.
/// After a wrong guess it raises them, and adds the tile again.
template <class Tiles> class RunningSum {
public:
  using Values = typename Tiles::Values;

  KOKKOS_FORCEINLINE_FUNCTION explicit RunningSum(ReproducibleSum& sum) : sum_(sum) {}
  RunningSum(const RunningSum&) = delete;
  RunningSum& operator=(const RunningSum&) = delete;
  KOKKOS_FORCEINLINE_FUNCTION ~RunningSum() { sum_.absorb(batch_); }

  KOKKOS_FORCEINLINE_FUNCTION void add_squares(const Values& a) {
    add([&](Batch& batch, int n, double scale) { batch.add_square(a[n] * scale); },
        [&](int n) { return Kokkos::abs(a[n]); },
        [&](double term) { return sum_.make_room_for_square(term); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_products(const Values& a, const Values& b) {
    add([&](Batch& batch, int n, double scale) { batch.add_product(a[n], b[n], scale); },
        [&](int n) { return a[n] * b[n]; }, [&](double term) { return sum_.make_room_for(term); });
  }

private:
  using Batch = ReproducibleSum::Batch;

  template <class AddTerm, class Term, class MakeRoom>
  KOKKOS_FORCEINLINE_FUNCTION void add(const AddTerm& add_term, const Term& term,
                                       const MakeRoom& make_room) {
    const auto with_tile = [&](Batch batch) {
      const double scale = sum_.scale();
      Tiles::for_places([&](int n) { add_term(batch, n, scale); });
      return batch;
    };
    held_ += Tiles::depth;
    if (held_ <= Batch::capacity) {
      if (const Batch trial = with_tile(batch_); trial.terms_fit()) {
        batch_ = trial;
        return;
      }
    }

    sum_.absorb(batch_);
    batch_ = {};
    held_ = Tiles::depth;
    double largest = 0;
    double not_finite = 0;
    Tiles::for_places([&](int n) {
      const double size = Kokkos::abs(term(n));
      const bool is_finite = portable::exponent_of(size) <= 1023;
      largest = is_finite && size > largest ? size : largest;
      not_finite += is_finite ? 0 : term(n);
    });
    // An infinity or a NaN decides the whole sum, so the other terms no longer matter.
    if (make_room(not_finite != 0 ? not_finite : largest)) batch_ = with_tile(batch_);
  }

  ReproducibleSum& sum_;
  Batch batch_;
  int held_ = 0;
};

/// A policy for a reduction over such tiles. Half of a multiprocessor's threads are resident, so
/// Kokkos's blocks make whole waves. AMD's GPUs would spill registers with that many.
template <unsigned Resident = ExecTraits<>::backend == Backend::hip ? 512 : 1024>
using TilePolicy =
    Kokkos::RangePolicy<Kokkos::IndexType<Index>, ExecTraits<>::LaunchBounds<256, Resident>>;

namespace detail {

template <class Tiles> struct SumSquares {
  Tiles tiles;
  const double* values;

  Index items() const { return tiles.items(); }

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    RunningSum<Tiles> running(sum);
    tiles.for_each(item, [&](const typename Tiles::Tile& tile) {
      typename Tiles::Values some;
      tile.template load<true>(values, some);
      running.add_squares(some);
    });
  }
};

template <class Tiles> struct SumProducts {
  Tiles tiles;
  const double* a;
  const double* b;

  Index items() const { return tiles.items(); }

  KOKKOS_FUNCTION void operator()(Index item, ReproducibleSum& sum) const {
    RunningSum<Tiles> running(sum);
    tiles.for_each(item, [&](const typename Tiles::Tile& tile) {
      typename Tiles::Values first;
      typename Tiles::Values second;
      tile.load(a, first);
      tile.load(b, second);
      running.add_products(first, second);
    });
  }
};

template <class Kernel>
ReproducibleSum sum_with(const DefaultExec& exec, const std::string& label, const Kernel& kernel) {
  ReproducibleSum sum;
  Kokkos::parallel_reduce(label, TilePolicy<>(exec, 0, kernel.items()), kernel, sum);
  return sum;
}

}  // namespace detail
}  // namespace squall
