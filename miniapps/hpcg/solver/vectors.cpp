#include <hpcg/solver/vectors.hpp>

namespace squall::hpcg {

Array<double*> Vectors::right_side() const {
  Array<double*> b = of_size(geometry.rows());
  const Geometry g = geometry;
  update(b, KOKKOS_LAMBDA(Index row, double /*entry*/) { return hpcg::right_side(g, row); });
  return b;
}

Array<double*> Vectors::random(int seed) const {
  Array<double*> x = zeros();
  const Geometry g = geometry;
  update(
      x, KOKKOS_LAMBDA(Index row, double /*entry*/) {
        return Random(seed, index_in(g.whole(), g.point_of(row))).gen_uniform(1.0, 2.0);
      });
  return x;
}

Array<double*> Vectors::in_rows(const Array<double*>& x) const {
  Array<double*> copy = of_size(geometry.rows());
  to_rows(matrix, x.data(), copy.data());
  return copy;
}

std::uint64_t Vectors::digest(const Array<double*>& x) const {
  const int* const places = matrix.places().data();
  const Geometry g = geometry;
  std::uint64_t digest = 0;
  parallel_reduce(
      "squall::hpcg::digest", g.rows(),
      KOKKOS_LAMBDA(Index row, std::uint64_t& sum) {
        sum += digest_term(index_in(g.whole(), g.point_of(row)),
                           x(places != nullptr ? places[row] : row));
      },
      digest);
  return comm.sum(digest);
}

}  // namespace squall::hpcg
