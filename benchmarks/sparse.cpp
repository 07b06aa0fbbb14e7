// The tuned sums and SpMV beside the vendor's library. Each argument is `sums` or a matrix.

#include "baselines.hpp"
#include "matrices.hpp"
#include "race.hpp"

#include <spmv/verify.hpp>

#include <squall/array/transfer.hpp>
#include <squall/comm/scope_guard.hpp>
#include <squall/launch/launch.hpp>
#include <squall/math/random.hpp>
#include <squall/math/reproducible_sum.hpp>
#include <squall/sparse/distributed_matrix.hpp>

#include <iostream>

namespace squall::benchmark {

constexpr int batch = ExecTraits<>::is_gpu ? 20 : 2;

void sums(Index size) {
  const Array<double*> values(uninitialized("values"), size);
  parallel_for(size, KOKKOS_LAMBDA(Index i) { values(i) = Random(0, i).gen_uniform(-1.0, 1.0); });
  double ours = 0;
  double theirs = 0;
  race(text("sum of ", size, " squares"),
       {{"tuned", [&] { ours = sum_of_squares(values).value(); }},
        {ExecTraits<>::is_gpu ? "CUB" : "OpenMP",
         [&] { theirs = baseline::sum_of_squares(values.data(), size); }}},
       batch);
  require(std::abs(ours / theirs - 1) < 1e-9, "the sums differ: ", ours, " and ", theirs);

  const Array<double*> others(uninitialized("others"), size);
  parallel_for(
      size, KOKKOS_LAMBDA(Index i) { others(i) = Random(1, i).gen_uniform(0.0, 1.0) * values(i); });
  race(text("dot product of ", size, " pairs"),
       {{"tuned", [&] { ours = sum_of_products(values, others).value(); }},
        {ExecTraits<>::is_gpu ? "cuBLAS" : "OpenMP",
         [&] { theirs = baseline::dot(values.data(), others.data(), size); }}},
       batch);
  require(std::abs(ours / theirs - 1) < 1e-9, "the products differ: ", ours, " and ", theirs);
}

/// Prints a row of the table, and returns the ratio to the peer's best format.
double products(const std::string& name) {
  const Communicator self(MPI_COMM_SELF);
  const spmv::Matrix matrix = matrix_named(name, self);
  std::optional<sparse::DistributedMatrix> tuned;
  const double setup =
      timed("set-up", [&] { tuned.emplace(matrix, "tuned", self, HaloPath::direct); });

  std::vector<double> host_x(matrix.shape.columns);
  for (Index j = 0; j < matrix.shape.columns; ++j) host_x[j] = spmv::x_at(j);
  const Array<double*> x = to_device("x", host_x);
  const Array<double*> y("y", matrix.shape.rows);
  const Candidate ours{"tuned", [&] { tuned->apply(x, y); }};
  const auto check = [&](const Candidate& candidate) {
    y = NAN;
    Kokkos::fence();
    candidate.work();
    Kokkos::fence();
    require(spmv::verify_rows(matrix, DeviceValues::of(y), self).state == Check::State::passed,
            candidate.name, " is wrong on ", name);
  };
  check(ours);

  std::string best;
  std::vector<double> seconds;
  baseline::for_each_product(as_csr(matrix), x.data(), y.data(),
                             [&](const std::string& peer, const std::function<void()>& multiply) {
                               check({peer, multiply});
                               const int calls = matrix.values.size() < 1'000'000 ? 200 : batch;
                               const std::vector<double> times =
                                   time_in_turns({ours, {peer, multiply}}, calls);
                               if (best.empty() || times[1] / times[0] < seconds[1] / seconds[0])
                                 std::tie(best, seconds) = std::pair(peer, times);
                             });
  std::printf("%-28s %9zu %9.1f us %6.2f x %-15s set-up %5.0f  %s\n", short_name(name).c_str(),
              matrix.values.size(), 1e6 * seconds[0], seconds[1] / seconds[0], best.c_str(),
              setup / seconds[0], tuned->description().c_str());
  std::fflush(stdout);
  return seconds[1] / seconds[0];
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::ScopeGuard guard(argc, argv);
  std::vector<std::string> jobs(argv + 1, argv + argc);
  if (jobs.empty()) jobs = {"sums", "stencil7:160", "stencil27:128", "rmat:21", "mesh:128"};
  double logarithms = 0;
  int count = 0;
  for (const std::string& job : jobs) {
    if (job == "sums" || job == "squares") {
      for (const int size : {1 << 25, 100'000'007, 1 << 28}) squall::benchmark::sums(size);
    } else {
      logarithms += std::log(squall::benchmark::products(job));
      ++count;
    }
  }
  if (count > 1) std::printf("geometric mean of %d: %.2f x\n", count, std::exp(logarithms / count));
  squall::timer_reset();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
