#pragma once

#include <weather/solver/initial_state.hpp>
#include <weather/solver/solver.hpp>
#include <weather/tuned/split_stepper.hpp>

#include <squall/array/transfer.hpp>

#include <support/testing.hpp>

namespace squall::test {

/// Takes `Sweeps` through five steps, and compares every value with that of `staged`, whose digests
/// other tests pin.
template <class Real, class Sweeps>
void expect_bits_of_staged(weather::Problem problem, int nx, int nz, const Communicator& comm) {
  using namespace weather;
  problem.nx = nx;
  problem.nz = nz;
  problem.single_precision = std::is_same_v<Real, float>;
  Solver staged(problem, "staged", comm);
  staged.advance(0, 10, problem.dt());

  const weather::Setup setup{problem, staged.block(), comm};
  SplitStepper<Real, Sweeps> stepper(setup);
  fill_initial_state(setup, stepper.state());
  // Single sweeps first, so that each axis both reads and writes the first copy of the state.
  for (int sweep = 0; sweep < 4; ++sweep) stepper.advance(sweep, 1, problem.dt());
  stepper.advance(4, 6, problem.dt());

  const StateView state = stepper.state();
  for (const Variable v : {rho, rho_u, rho_w, rho_theta}) {
    for (int k = 0; k < setup.block.z.own.size; ++k) {
      const std::vector<Real> row = to_vector(Array<Real*>(
          std::get<Real*>(state.first_cell) + k * state.row_stride + v * state.variable_stride,
          setup.block.x.own.size));
      ASSERT_EQ(std::vector<double>(row.begin(), row.end()),
                staged.get_rows(v, Form::conserved, {k, 1}))
          << nx << " x " << nz << ", variable " << int{v} << ", row " << k;
    }
  }
}

}  // namespace squall::test
