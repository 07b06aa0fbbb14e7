// An iteration of conjugate gradients beside one that is built from the vendor's libraries.
// Arguments replace the matrices.

#include "baselines.hpp"
#include "matrices.hpp"
#include "race.hpp"

#include <squall/comm/scope_guard.hpp>
#include <squall/math/reproducible_sum.hpp>
#include <squall/sparse/conjugate_gradient.hpp>
#include <squall/sparse/definite.hpp>

#include <iostream>

namespace squall::benchmark {

void iterations(const std::string& name) {
  constexpr int count = ExecTraits<>::is_gpu ? 64 : 16;
  const Communicator self(MPI_COMM_SELF);
  const spmv::Matrix matrix = matrix_named(name, self);
  sparse::ConjugateGradient solver(matrix, "tuned", self, HaloPath::direct);
  const auto size = static_cast<int>(matrix.own.size);
  std::vector<double> inverse = sparse::positive_diagonal(matrix, self);
  for (double& entry : inverse) entry = 1 / entry;
  std::vector<double> answer(size);
  for (int n = 0; n < size; ++n) answer[n] = spmv::x_at(n);

  const Array<double*> inverse_diagonal = to_device("inverse diagonal", inverse);
  const Array<double*> x = to_device("x", answer);
  const Array<double*> b("b", size);
  const Array<double*> r("r", size);
  const Array<double*> z("z", size);
  const Array<double*> p("p", size);
  const Array<double*> q("q", size);
  solver.matrix().apply(x, b);
  const double b_norm = sum_of_squares(b).root();
  const baseline::CgVectors vectors{
      size, b.data(), inverse_diagonal.data(), x.data(), r.data(), z.data(), p.data(), q.data()};

  baseline::for_each_product(
      as_csr(matrix), p.data(), q.data(),
      [&](const std::string& peer, const std::function<void()>& multiply) {
        sparse::CgOutcome ours{};
        double theirs = 0;
        const auto solve = [&] {
          x = 0;
          ours = solver.solve(b, x, {0, count});
        };
        const auto their_solve = [&] {
          theirs = baseline::conjugate_gradients(vectors, multiply, count) / b_norm;
        };
        const std::vector<double> seconds =
            time_in_turns({{"tuned", solve}, {peer, their_solve}}, 1);
        require(ours.iterations == count && std::abs(std::log(ours.residual / theirs)) < 0.5,
                "the residuals differ: ", ours.residual, " and ", theirs);
        std::printf("%-28s %9.1f us an iteration, %5.2f x with %s\n", short_name(name).c_str(),
                    1e6 * seconds[0] / count, seconds[1] / seconds[0], peer.c_str());
      });
}

}  // namespace squall::benchmark

int main(int argc, char** argv) try {
  const squall::ScopeGuard guard(argc, argv);
  std::vector<std::string> names(argv + 1, argv + argc);
  if (names.empty()) names = {"poisson27:64", "poisson27:128", "poisson7:160"};
  for (const std::string& name : names) squall::benchmark::iterations(name);
  squall::timer_reset();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
