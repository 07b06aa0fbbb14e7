#pragma once

// A sweep in the natural order, in parallel. A point's earlier neighbours all have a smaller
// x + 2y + 4z, and its later ones a greater. So the points of one such plane, or wavefront, can be
// relaxed together, and the result is that of one loop over the rows.

#include <hpcg/problem/geometry.hpp>

#include <squall/array/array.hpp>

namespace squall::hpcg::reference {

/// One wavefront. It takes x in runs of `run` points, which are whole lines on a CPU.
template <class Body> struct Wavefront {
  Body body;
  Point sides;
  Index run;
  bool is_forward;
  Index front = 0;  // x / run + 2y + 4z
  Index first_z = 0;
  Index most_lines = 0;  // that it crosses at one z

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index z = first_z + static_cast<int>(item) / static_cast<int>(most_lines);
    const Index y = Kokkos::min((front - 4 * z) / 2, sides[1] - 1) -
                    static_cast<int>(item) % static_cast<int>(most_lines);
    const Index x = (front - 4 * z - 2 * y) * run;
    if (y < 0 || x >= sides[0]) return;
    const Index first = index_in(sides, {x, y, z});
    for (Index row = first; row < first + run; ++row)
      body(is_forward ? row : volume(sides) - 1 - row);
  }
};

/// Calls `body(row)` for each row of a box, as if in rising or in falling order.
template <bool ForGpu = ExecTraits<>::is_gpu, class Body>
void in_natural_order(const DefaultExec& exec, const Point& sides, bool is_forward,
                      const Body& body) {
  static const std::string label = "squall::hpcg::reference::relax";
  if (!ForGpu && exec.concurrency() == 1) {
    for (Index n = 0, rows = volume(sides); n < rows; ++n) body(is_forward ? n : rows - 1 - n);
    return;
  }
  Wavefront<Body> wave{body, sides, ForGpu ? 1 : sides[0], is_forward};
  const Index runs = sides[0] / wave.run;
  const Index last_in_plane = runs - 1 + 2 * (sides[1] - 1);
  wave.most_lines = std::min((runs + 1) / 2, sides[1]);
  for (; wave.front <= last_in_plane + 4 * (sides[2] - 1); wave.front += runs == 1 ? 2 : 1) {
    wave.first_z = std::max<Index>(wave.front - last_in_plane + 3, 0) / 4;
    const Index planes = std::min(wave.front / 4 + 1, sides[2]) - wave.first_z;
    using Policy = Kokkos::RangePolicy<Kokkos::IndexType<Index>, Kokkos::LaunchBounds<64>>;
    Kokkos::parallel_for(label, Policy(exec, 0, planes * wave.most_lines), wave);
  }
}

}  // namespace squall::hpcg::reference
