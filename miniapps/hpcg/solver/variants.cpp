#include <hpcg/solver/variants.hpp>

#include <hpcg/solver/system.hpp>

namespace squall::hpcg {

/// All of its kernels are the library's, which know nothing of the grid.
System make_tuned(Source source) {
  using Fault = sparse::Multigrid::Fault;
  const auto cycle = std::make_shared<sparse::Multigrid>(std::move(source.levels), source.comm,
                                                         source.comm.halo_path());
  if (!source.fault.empty())
    cycle->inject(source.fault == "unsymmetric" ? Fault::unsymmetric : Fault::skipped_colour);
  return {cycle->matrix(), cycle, cycle->matrix()->diagonal()};
}

const std::vector<Variant>& variants() {
  static const std::vector<Variant> table{
      {"reference", "compressed rows, and Gauss-Seidel in their natural order", make_reference},
      {"tuned", "rows sorted by colour, and sweeps that each read half of the matrix", make_tuned}};
  return table;
}

}  // namespace squall::hpcg
