// Particles on random grids, against one rank and against answers that are known exactly.

#include <squall/grid/field.hpp>
#include <squall/grid/ghost_exchange.hpp>
#include <squall/particles/deposit.hpp>
#include <squall/particles/heun.hpp>
#include <squall/particles/interpolation.hpp>
#include <squall/simulation/run.hpp>

#include <squall/math/random.hpp>
#include <support/random_grid.hpp>
#include <support/tool_log.hpp>

#include <numbers>

namespace squall::test {

/// A random step of up to `reach` metres along each axis, which is the same on any rank. A reach of
/// 0 takes all particles to one corner. It also adds the new place to the first attribute.
struct Wander {
  std::uint64_t seed;
  double reach;
  int dimensions;

  KOKKOS_FUNCTION Position operator()(const Particles& particles, Index n) const {
    Random random(seed, particles.id(n));
    Position x = particles.position(n);
    for (int d = 0; d < dimensions; ++d) {
      const double step = random.gen_uniform(-reach, reach);
      x[d] = reach == 0                 ? 0.25
             : particles.id(n) % 7 == 0 ? Kokkos::round(x[d] + step)
                                        : x[d] + step;
      particles.attribute(n, 0) += x[d];
    }
    return x;
  }
};

struct IdAsAmount {
  KOKKOS_FUNCTION std::int64_t operator()(const Particles& particles, Index n) const {
    return particles.id(n) + 1;
  }
};

struct Coordinate {
  int axis;
  KOKKOS_FUNCTION double operator()(const Position& x) const { return x[axis]; }
};

struct OnACircle {
  KOKKOS_FUNCTION Position operator()(const Particles& particles, Index n) const {
    return {1.5, 12 + 0.5 * static_cast<double>(particles.id(n) % 16), 12};
  }
};

namespace {

Grid on_one_rank(const Grid& grid) {
  std::vector<GridAxis> axes;
  axes.reserve(grid.dimensions());
  for (int d = 0; d < grid.dimensions(); ++d) axes.push_back(grid.axis(d));
  return {alone(), axes};
}

/// The cell of each of this rank's particles, counted through its block, or -1.
std::vector<Index> cells_of(const ParticleSet& set) {
  std::vector<Index> cells(set.size());
  for (int d = 0; d < set.grid().dimensions(); ++d) {
    const Interval own = set.grid().own(d);
    const std::vector<double> x = to_host(values_at(set, Coordinate{d}));
    for (std::size_t n = 0; n < x.size(); ++n) {
      const Index along = std::min(static_cast<Index>(x[n]), set.grid().total(d) - 1) - own.first;
      const bool is_inside = x[n] >= 0 && along >= 0 && along < own.size && cells[n] >= 0;
      cells[n] = is_inside ? cells[n] * own.size + along : -1;
    }
  }
  return cells;
}

TEST(Particles, MigrateAsOnOneRankEvenIfRanksAreEmptyOrOneHasThemAll) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(text("seed ", seed));
    std::mt19937 random(seed);
    const Grid grid = random_grid(1 + static_cast<int>(seed % 3), random);
    const Grid whole = on_one_rank(grid);
    const auto count = static_cast<std::int64_t>(1 + random() % (seed % 4 == 0 ? 4 : 300));
    ParticleSet split(grid, count, {{"sum"}});
    ParticleSet single(whole, count, {{"sum"}});
    for (const double reach : {30.0, 0.4, 0.0, 0.9, 2.5}) {
      const Wander wander{random(), reach, grid.dimensions()};
      for (ParticleSet* const set : {&split, &single}) move_particles(*set, "test::wander", wander);
      EXPECT_EQ(split.digest(), single.digest());
      EXPECT_TRUE(split.is_whole());
      EXPECT_THAT(cells_of(split), testing::Each(testing::Ge(0)));
      if (reach == 0) {
        EXPECT_EQ(split.size(), world().is_root() ? count : 0);
      }
    }
    split.migrate();
    EXPECT_TRUE(std::ranges::is_sorted(cells_of(split)) || grid.comm().loops_back());
    const Interval share = split.by_id().own(0);
    for (int column = 0; column <= grid.dimensions(); ++column) {
      const std::vector<double> all = to_host(single.in_order_of_ids(column));
      EXPECT_EQ(to_host(split.in_order_of_ids(column)),
                std::vector(all.begin() + share.first, all.begin() + share.end()));
    }
  }
}

TEST(Particles, ADepositAddsEachAmountToItsOwnCell) {
  for (unsigned seed = 0; seed < 9; ++seed) {
    std::mt19937 random(seed);
    const Grid grid = random_grid(1 + static_cast<int>(seed % 3), random);
    ParticleSet set(grid, 500, {{"sum"}});
    move_particles(set, "test::wander", Wander{seed, 9, grid.dimensions()});
    const Deposit deposit(set);
    deposit.collect(IdAsAmount());
    EXPECT_EQ(deposit.total(), 500 * 501 / 2);
    deposit.collect();
    std::vector<double> counts(deposit.sums().size());
    for (const Index cell : cells_of(set)) counts.at(cell) += 1;
    EXPECT_EQ(to_host(deposit.layers({0, grid.own(0).size})), counts);
  }
}

TEST(Particles, ARankThatWouldGetTooManyFailsOnAllRanks) {
  const Grid grid(world(), {{.cells = 64, .boundary = Boundary::periodic}});
  const std::int64_t count = std::int64_t{10} * world().size();
  EXPECT_THAT(error_of([&] { const ParticleSet set(grid, count, {.most_a_rank = 9}); }),
              HasSubstr("more than the 9"));
  EXPECT_THAT(error_of([&] { const ParticleSet set(grid, std::int64_t{1} << 50); }),
              HasSubstr("too large for memory"));
  if (world().size() == 1) return;
  ParticleSet set(grid, count, {{"sum"}, 15});
  EXPECT_THAT(error_of([&] { move_particles(set, "test::gather", Wander{0, 0, 1}); }),
              HasSubstr(text("rank 0's share of ", count, " particles is more than the 15")));
}

void copy_first_id(const Array<double*>& records) {
  parallel_for("test::double", 1, KOKKOS_LAMBDA(Index) { records(4) = records(0); });
}

TEST(Particles, ADoubledParticleIsNoticed) {
  const Grid grid(world(), {{.cells = 64, .boundary = Boundary::periodic}});
  const ParticleSet set(grid, 100);
  if (world().is_root()) copy_first_id(set.store().records);
  EXPECT_FALSE(set.is_whole());
}

Grid box_with(std::int64_t side) {
  return {world(),
          {{.cells = 3, .boundary = Boundary::closed, .keep_whole = true},
           {.cells = side, .boundary = Boundary::periodic, .ghosts = 4, .length = 24},
           {.cells = side, .boundary = Boundary::periodic, .ghosts = 4, .length = 24}}};
}

/// Gives a field the value a z + b y + c x + d at each of its points and ghosts.
template <class T>
void fill_plane(const Grid& grid, const Field<3, T>& field, std::array<double, 4> plane) {
  const auto wider = [&](int d) {
    const Interval own = grid.own(d, field.faces);
    return LoopSpec(own.first - field.ghosts[d], own.end() - 1 + field.ghosts[d]);
  };
  for (int d = 0; d < 3; ++d) {
    plane[d] *= grid.spacing(d);
    plane[3] += field.faces == d ? 0 : plane[d] / 2;
  }
  const Kokkos::Array<double, 4> p{plane[0], plane[1], plane[2], plane[3]};
  parallel_for(
      "test::plane", Bounds<3>(wider(0), wider(1), wider(2)),
      KOKKOS_LAMBDA(Index k, Index j, Index i) {
        field(k, j, i) =
            static_cast<T>(p[0] * static_cast<double>(k) + p[1] * static_cast<double>(j) +
                           p[2] * static_cast<double>(i) + p[3]);
      });
}

TEST(Particles, InterpolationIsExactForAPlaneAndTakesTheNearestLevelBeyondTheLast) {
  const Grid grid = box_with(16);
  ParticleSet set(grid, 200, {{"sum"}});
  move_particles(set, "test::wander", Wander{1, 24, 3});
  std::array<std::vector<double>, 3> x;
  for (int d = 0; d < 3; ++d) x.at(d) = to_host(values_at(set, Coordinate{d}));
  for (const int faces : {at_centres, 0, 1, 2}) {
    const Field<3, float> field(grid, "test::field", faces);
    fill_plane(grid, field, {4, -2, 0.5, 7});
    const std::vector<double> found = to_host(values_at(set, Interpolator<float>(grid, field)));
    for (std::size_t n = 0; n < found.size(); ++n) {
      const double z = faces == 0 ? x[0][n] : std::clamp(x[0][n], 0.5, 2.5);
      EXPECT_NEAR(found[n], 4 * z - 2 * x[1][n] + 0.5 * x[2][n] + 7, 1e-13);
    }
  }
  EXPECT_THAT(error_of([&] { Interpolator<float>(grid, Field<3>(grid, "test::field")); }),
              HasSubstr("its own type"));
}

/// The largest distance from its start, as a share of the radius, after a turn in so many steps.
double error_after_a_turn(int steps) {
  const Grid grid = box_with(24);
  const VectorField<3, 3> flow(grid, "test::flow", {0, 1, 2});
  fill_plane(grid, flow[1], {0, 0, 1, -12});
  fill_plane(grid, flow[2], {0, -1, 0, 12});
  ParticleSet set(grid, 16);
  move_particles(set, "test::place", OnACircle());
  const StaggeredVelocity velocity(grid, flow.components());
  const Heun<StaggeredVelocity<>> heun{velocity, velocity, 2 * std::numbers::pi / steps};
  for (int step = 0; step < steps; ++step) move_particles(set, "test::turn", heun);
  const std::vector<double> y = to_host(set.in_order_of_ids(1));
  const std::vector<double> x = to_host(set.in_order_of_ids(2));
  double error = 0;
  for (std::size_t n = 0; n < x.size(); ++n) {
    const double radius =
        0.5 * (static_cast<double>(set.by_id().own(0).first) + static_cast<double>(n));
    if (radius > 0) error = std::max(error, std::hypot(x[n] - 12, y[n] - 12 - radius) / radius);
  }
  return world().max(error);
}

// Heun's method gains a phase of h^3 / 6 in a step of the angle h.
TEST(Particles, ASteadyRotationBringsThemBackWithAnErrorOfSecondOrder) {
  for (const int steps : {50, 100}) {
    const double h = 2 * std::numbers::pi / steps;
    EXPECT_NEAR(error_after_a_turn(steps) / (steps * h * h * h / 6), 1, 0.01);
  }
}

TEST(Particles, AStepAllocatesNothingOnceTheyHaveTheirRoom) {
  const Grid grid = box_with(16);
  ParticleSet set(grid, 3000, {{"sum"}});
  const Deposit deposit(set);
  move_particles(set, "test::wander", Wander{1, 24, 3});
  set.migrate();
  set.migrate();
  const ToolLog log;
  set.migrate();
  deposit.collect();
  EXPECT_THAT(ToolLog::allocations, ElementsAre());
}

TEST(Particles, TheirAttributesComeBackFromACheckpointOnOtherRanks) {
  const Scratch folder;
  const auto run_on = [&](const Communicator& comm, std::int64_t steps, const std::string& restart,
                          const std::string& checkpoint) {
    const Grid grid(comm, {{.cells = 9, .boundary = Boundary::closed},
                           {.cells = 12, .boundary = Boundary::periodic}});
    const Field<2> field(grid, "test::field");
    ParticleSet set(grid, 5, {{"sum"}});
    set.migrate();
    RunPlan plan;
    plan.steps = steps;
    plan.restart = restart;
    plan.checkpoint = checkpoint;
    const auto step = [&](double /*dt*/) { move_particles(set, "test::wander", Wander{1, 4, 2}); };
    return simulate({.app = "swarm",
                     .grid = grid,
                     .problem = {},
                     .dt = 1,
                     .state = {{&field, {"u"}}},
                     .step = step,
                     .particles = {&set}},
                    plan, Context(comm))
        .digest;
  };
  const std::uint64_t earlier = run_on(world(), 2, "", folder / "c.nc");
  EXPECT_NE(earlier, run_on(world(), 5, "", ""));
  EXPECT_EQ(run_on(alone(), 5, folder / "c.nc", ""), run_on(world(), 5, "", ""));
}

}  // namespace
}  // namespace squall::test
