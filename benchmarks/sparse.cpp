// The tuned sum of squares and SpMV beside the vendor's library. Arguments replace the matrices.

#include "baselines.hpp"
#include "race.hpp"

#include <spmv/generate.hpp>
#include <spmv/product.hpp>
#include <spmv/verify.hpp>

#include <squall/array/transfer.hpp>
#include <squall/comm/scope_guard.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>

#include <iostream>

namespace squall::benchmark {

constexpr int batch = ExecTraits<>::is_gpu ? 20 : 2;

void squares() {
  const Array<double*> values(uninitialized("values"), 1 << 28);
  parallel_for(
      values.size(), KOKKOS_LAMBDA(Index i) { values(i) = Random(0, i).gen_uniform(-1.0, 1.0); });
  double ours = 0;
  double theirs = 0;
  race("sum of 2^28 squares",
       {{"tuned", [&] { ours = sum_of_squares(values).value(); }},
        {ExecTraits<>::is_gpu ? "CUB" : "OpenMP",
         [&] { theirs = baseline::sum_of_squares(values.data(), 1 << 28); }}},
       batch);
  require(std::abs(ours / theirs - 1) < 1e-9, "the sums differ: ", ours, " and ", theirs);
}

void products(const std::string& recipe) {
  const Communicator self(MPI_COMM_SELF);
  const spmv::Matrix matrix = spmv::generate(recipe, 0, self);
  const Stopwatch watch;
  spmv::Product product(matrix, "tuned", self, HaloPath::direct);
  const std::string title = text(recipe, ", ", matrix.values.size(), " entries, set up in ",
                                 watch.seconds(), " s: ", product.description());

  std::vector<double> host_x(matrix.shape.columns);
  for (Index j = 0; j < matrix.shape.columns; ++j) host_x[j] = spmv::x_at(j);
  const Array<double*> x = to_device("x", host_x);
  const Array<double*> y("y", matrix.shape.rows);
  const baseline::Csr csr{{matrix.starts.begin(), matrix.starts.end()},
                          {matrix.columns.begin(), matrix.columns.end()},
                          matrix.values};
  baseline::for_each_product(
      csr, x.data(), y.data(), [&](const std::string& name, const std::function<void()>& multiply) {
        y = NAN;
        Kokkos::fence();
        race(title, {{"tuned", [&] { product.multiply(); }}, {name, multiply}}, batch);
        require(spmv::verify_rows(matrix, to_vector(y), self).state == Check::State::passed, name,
                " is wrong");
      });
  require(spmv::verify_rows(matrix, product.y(), self).state == Check::State::passed,
          "tuned is wrong");
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::ScopeGuard guard(argc, argv);
  std::vector<std::string> jobs(argv + 1, argv + argc);
  if (jobs.empty()) jobs = {"squares", "stencil7:160", "stencil27:128", "rmat:21", "mesh:128"};
  for (const std::string& job : jobs)
    job == "squares" ? squall::benchmark::squares() : squall::benchmark::products(job);
  squall::timer_reset();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
