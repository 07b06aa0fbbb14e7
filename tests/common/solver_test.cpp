#include <squall/sparse/conjugate_gradient.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

namespace squall::test {
namespace {

/// The second difference on a line. With b = 2, the solution is x[i] = (i + 1) (size - i).
sparse::Matrix second_difference(Index size, const Communicator& comm) {
  std::vector<sparse::Entry> entries;
  for (Index i = 0; i < size && comm.is_root(); ++i) {
    entries.push_back({i, i, 2});
    if (i > 0) entries.insert(entries.end(), {{i, i - 1, -1}, {i - 1, i, -1}});
  }
  return sparse::assemble({size, size}, entries, comm);
}

struct Line {
  sparse::ConjugateGradient solver;
  Array<double*> b;
  Array<double*> x;

  Line(Index size, const Communicator& comm, const DefaultExec& exec = DefaultExec())
      : solver(second_difference(size, comm), "tuned", comm, HaloPath::staged, exec),
        b(to_device("b", std::vector<double>(solver.matrix().rows().size, 2))),
        x(to_device("x", std::vector<double>(solver.matrix().x_size()))) {}
};

TEST(Solver, FindsAParabolaInHalfAsManyIterationsAsItHasPoints) {
  for (const Index size : {2, 150}) {
    Line whole(size, alone());
    Line split(size, world());
    const sparse::CgOutcome one = whole.solver.solve(whole.b, whole.x, {});
    const sparse::CgOutcome many = split.solver.solve(split.b, split.x, {});
    EXPECT_TRUE(one.converged && many.converged);
    EXPECT_EQ(one.iterations, size / 2);
    EXPECT_EQ(std::pair(many.iterations, many.residual), std::pair(one.iterations, one.residual));
    const std::vector<double> all = to_vector(whole.x);
    const std::vector<double> own = to_vector(split.x);
    const Interval rows = split.solver.matrix().rows();
    for (Index i = rows.first; i < rows.end(); ++i) {
      EXPECT_EQ(own[i - rows.first], all[i]);
      EXPECT_NEAR(all[i], static_cast<double>((i + 1) * (size - i)), 1e-7);
    }
  }
}

TEST(Solver, StopsAtItsLimitAndGoesOnFromAGuess) {
  const DefaultExec exec = second_instance();
  Line line(60, world(), exec);
  const sparse::CgOutcome cut = line.solver.solve(line.b, line.x, {1e-8, 19});
  EXPECT_FALSE(cut.converged);
  EXPECT_EQ(cut.iterations, 19);
  EXPECT_GT(cut.residual, 0.1);
  const ToolLog log;
  EXPECT_TRUE(line.solver.solve(line.b, line.x, {}).converged);
  EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
  EXPECT_EQ(line.solver.solve(line.b, line.x, {}).iterations, 0);
}

TEST(Solver, AZeroRightSideHasTheSolutionZero) {
  Line line(9, world());
  line.b = 0;
  line.x = 5;
  EXPECT_TRUE(line.solver.solve(line.b, line.x, {}).converged);
  EXPECT_THAT(to_vector(line.x), testing::Each(0));
  EXPECT_THAT(error_of([&] { line.solver.solve(Array<double*>("b", 10), line.x, {}); }),
              HasSubstr("this rank's b must have"));
}

}  // namespace
}  // namespace squall::test
