#include <squall/sparse/operator.hpp>

#include <squall/sparse/detail/each.hpp>

namespace squall::sparse {
namespace {

struct Reorder {
  const int* from_places;
  const int* to_places;
  const double* from;
  double* to;

  KOKKOS_FUNCTION void operator()(Index row) const {
    to[to_places != nullptr ? to_places[row] : row] =
        from[from_places != nullptr ? from_places[row] : row];
  }
};

}  // namespace

void to_places(const LinearOperator& matrix, const double* from, double* to,
               const DefaultExec& exec) {
  each(exec, "squall::sparse::to_places", matrix.rows().size,
       Reorder{nullptr, matrix.places().data(), from, to});
}

void to_rows(const LinearOperator& matrix, const double* from, double* to,
             const DefaultExec& exec) {
  each(exec, "squall::sparse::to_rows", matrix.rows().size,
       Reorder{matrix.places().data(), nullptr, from, to});
}

}  // namespace squall::sparse
