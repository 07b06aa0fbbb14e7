// The tuned SpMV beside PETSc's MatMult, on the same ranks and rows. Each argument is a matrix.
// PETSc uses one thread, so run this with one thread for each rank.

#include "matrices.hpp"
#include "race.hpp"

#include <spmv/product.hpp>
#include <spmv/verify.hpp>

#include <squall/comm/scope_guard.hpp>
#include <squall/sparse/ghosts.hpp>

#include <petscmat.h>

#include <iostream>

namespace squall::benchmark {

void check(PetscErrorCode status) { require(status == 0, "PETSc has failed with code ", status); }

/// Prints a row of the table, and returns the ratio.
double products(const std::string& name, const Communicator& comm) {
  const spmv::Matrix matrix = matrix_named(name, comm);
  spmv::Product tuned(matrix, "tuned", comm.with_halo_path(HaloPath::direct));

  const Interval columns = sparse::find_ghosts(matrix, comm).own;
  const std::vector<PetscInt> starts(matrix.starts.begin(), matrix.starts.end());
  const std::vector<PetscInt> indices(matrix.columns.begin(), matrix.columns.end());
  std::vector<double> x(columns.size);
  for (std::int64_t n = 0; n < columns.size; ++n) x[n] = spmv::x_at(columns.first + n);
  std::vector<double> y(matrix.own.size, NAN);
  const auto height = static_cast<PetscInt>(y.size());
  const auto width = static_cast<PetscInt>(x.size());
  Mat a = nullptr;
  Vec in = nullptr;
  Vec out = nullptr;
  check(MatCreateMPIAIJWithArrays(comm.get(), height, width, PETSC_DETERMINE, PETSC_DETERMINE,
                                  starts.data(), indices.data(), matrix.values.data(), &a));
  check(VecCreateMPIWithArray(comm.get(), 1, width, PETSC_DECIDE, x.data(), &in));
  check(VecCreateMPIWithArray(comm.get(), 1, height, PETSC_DECIDE, y.data(), &out));

  const auto together = [&](const std::function<void()>& work) {
    return [&comm, work] {
      work();
      comm.barrier();
    };
  };
  const std::vector<double> seconds =
      time_in_turns({{"tuned", together([&] { tuned.multiply(); })},
                     {"PETSc", together([&] { check(MatMult(a, in, out)); })}},
                    2);
  for (const std::vector<double>& product : {y, to_host(tuned.y())}) {
    require(spmv::verify_rows(matrix, from_host(product), comm).state == Check::State::passed,
            "a product is wrong on ", name);
  }
  check(MatDestroy(&a));
  check(VecDestroy(&in));
  check(VecDestroy(&out));
  if (comm.is_root()) {
    std::printf("%-28s %9.1f us %6.2f x\n", short_name(name).c_str(), 1e6 * seconds[0],
                seconds[1] / seconds[0]);
  }
  return seconds[1] / seconds[0];
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::ScopeGuard guard(argc, argv);
  const squall::Communicator world(MPI_COMM_WORLD);
  squall::require(argc > 1, "name at least one matrix");
  squall::benchmark::check(PetscInitializeNoArguments());
  double logarithms = 0;
  for (int n = 1; n < argc; ++n)
    logarithms += std::log(squall::benchmark::products(argv[n], world));
  if (world.is_root())
    std::printf("geometric mean of %d: %.2f x\n", argc - 1, std::exp(logarithms / (argc - 1)));
  squall::benchmark::check(PetscFinalize());
  squall::timer_reset();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
