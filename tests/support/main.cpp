#include <squall/comm/communicator.hpp>
#include <squall/comm/scope_guard.hpp>
#include <squall/timer/timer.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

/// Every rank runs every test. Ranks other than 0 print only their failures.
int main(int argc, char** argv) {
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  if (squall::launcher_rank().value_or(0) != 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  const squall::ScopeGuard guard(argc, argv);
  const int status = RUN_ALL_TESTS();
  squall::timer_reset();
  return squall::Communicator(MPI_COMM_WORLD).max(status);
}
