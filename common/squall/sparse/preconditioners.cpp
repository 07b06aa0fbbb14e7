#include <squall/sparse/preconditioners.hpp>

#include <squall/sparse/conjugate_gradient.hpp>
#include <squall/sparse/definite.hpp>
#include <squall/sparse/multigrid.hpp>

namespace squall::sparse {
namespace {

LinearSystem with_jacobi(const SystemSource& s) {
  const DeviceValues diagonal = positive_diagonal(s.matrix, s.comm);
  const Array<double*> kept(uninitialized("squall::sparse::diagonal"), diagonal.count);
  Array<const double*>(diagonal.data(), diagonal.count).deep_copy_to(kept);
  return {std::make_shared<DistributedMatrix>(s.matrix, s.variant, s.comm, s.path, s.exec), nullptr,
          kept};
}

LinearSystem with_gauss_seidel(const SystemSource& s) {
  positive_diagonal(s.matrix, s.comm);
  const auto smoother = std::make_shared<Multigrid>(
      std::vector<Level>{{local_rows(s.matrix, s.comm)}}, s.comm, s.path, s.exec);
  return {smoother->matrix(), smoother, smoother->matrix()->diagonal()};
}

}  // namespace

const std::vector<PreconditionerKind>& preconditioners() {
  static const std::vector<PreconditionerKind> table{{"jacobi", false, with_jacobi},
                                                     {"gauss-seidel", true, with_gauss_seidel}};
  return table;
}

}  // namespace squall::sparse
