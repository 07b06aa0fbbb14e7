// Colours, Gauss-Seidel and the V-cycle on matrices without any structure, against the textbook.

#include <squall/sparse/conjugate_gradient.hpp>
#include <squall/sparse/detail/coloured/steps.hpp>
#include <squall/sparse/multigrid.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <map>
#include <numeric>
#include <random>
#include <set>

namespace squall::test {
namespace {

using Vector = std::vector<double>;

/// A whole matrix, which every rank knows, and how its rows are divided.
struct Graph {
  std::vector<std::map<Index, double>> rows;
  std::vector<Interval> shares;
  std::vector<Index> coarse_rows{};  // for each row of the next level

  Graph(std::vector<Interval> parts, Index edges, std::mt19937& random)
      : rows(parts.back().end()), shares(std::move(parts)) {
    for (Index row = 0; row < size(); ++row) rows[row][row] = 1;
    for (; edges > 0; --edges)
      join(static_cast<Index>(random() % size()), static_cast<Index>(random() % size()), random);
  }

  Index size() const { return std::ssize(rows); }

  void join(Index a, Index b, std::mt19937& random) {
    if (rows[a].contains(b)) return;
    const double value = std::uniform_real_distribution(-1.0, 1.0)(random);
    rows[a][b] = rows[b][a] = value;
    rows[a][a] += std::abs(value);
    rows[b][b] += std::abs(value);
  }

  sparse::Matrix own_rows(const Communicator& comm) const {
    sparse::Matrix matrix{{size(), size()}, shares[comm.rank()], {0}, {}, {}};
    for (Index row = matrix.own.first; row < matrix.own.end(); ++row) {
      for (const auto& [column, value] : rows[row]) {
        matrix.columns.push_back(column);
        matrix.values.push_back(value);
      }
      matrix.starts.push_back(std::ssize(matrix.values));
    }
    return matrix;
  }

  sparse::Level level(const Communicator& comm) const {
    const Interval own = shares[comm.rank()];
    std::vector<int> coarse;
    for (const Index row : coarse_rows) {
      if (row >= own.first && row < own.end()) coarse.push_back(static_cast<int>(row - own.first));
    }
    return {sparse::local_rows(own_rows(comm), comm), to_device("coarse", coarse)};
  }

  double residual(Index row, const Vector& r, const Vector& x) const {
    double rest = r[row];
    for (const auto& [column, value] : rows[row]) rest -= value * x[column];
    return rest;
  }
};

/// With three ranks or more, the second has no rows.
std::vector<Interval> shares_of(Index each, int ranks) {
  std::vector<Interval> shares;
  shares.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    shares.push_back(
        {rank == 0 ? 0 : shares.back().end(), rank == 1 && ranks > 2 ? 0 : each + rank});
  return shares;
}

/// The coarse rows are taken at random, so they are in any order and many are neighbours.
std::vector<Graph> hierarchy(int depths, std::mt19937& random, int ranks) {
  std::vector<Graph> all;
  for (Index each = 150; std::ssize(all) < depths; each /= 3) {
    all.emplace_back(shares_of(each, ranks), 4 * each * ranks, random);
    for (int rank = 0; rank < ranks && all.size() > 1; ++rank) {
      Graph& fine = all[all.size() - 2];
      std::vector<Index> rows(fine.shares[rank].size);
      std::iota(rows.begin(), rows.end(), fine.shares[rank].first);
      std::ranges::shuffle(rows, random);
      fine.coarse_rows.insert(fine.coarse_rows.end(), rows.begin(),
                              rows.begin() + all.back().shares[rank].size);
    }
  }
  return all;
}

/// Each rank's rows in the order of their places.
using Orders = std::vector<std::vector<int>>;

Orders orders_of(const Graph& a, const Communicator& comm) {
  const sparse::Level level = a.level(comm);
  const auto places =
      to_vector(sparse::coloured::order_by_colour(level.matrix, level.coarse_rows).places);
  std::vector<int> rows(places.size());
  for (int row = 0; row < std::ssize(rows); ++row)
    rows[places[row]] = row + static_cast<int>(level.matrix.own.first);
  return comm.all_gather(rows);
}

void smooth(const Graph& a, const Orders& orders, const Vector& r, Vector& x) {
  const Vector before = x;
  for (const std::vector<int>& rows : orders) {
    Vector own = before;
    const auto relax = [&](int row) {
      x[row] = own[row] += a.residual(row, r, own) / a.rows[row].at(row);
    };
    std::for_each(rows.begin(), rows.end(), relax);
    std::for_each(rows.rbegin(), rows.rend(), relax);
  }
}

Vector textbook_cycle(const std::vector<Graph>& all, std::size_t depth, const Vector& r,
                      const Communicator& comm) {
  const Graph& a = all[depth];
  const Orders orders = orders_of(a, comm);
  Vector x(r.size());
  smooth(a, orders, r, x);
  if (depth + 1 == all.size()) return x;
  Vector coarse_r;
  for (const Index row : a.coarse_rows) coarse_r.push_back(a.residual(row, r, x));
  const Vector correction = textbook_cycle(all, depth + 1, coarse_r, comm);
  for (std::size_t n = 0; n < correction.size(); ++n) x[a.coarse_rows[n]] += correction[n];
  smooth(a, orders, r, x);
  return x;
}

Vector random_vector(Index size, std::mt19937& random) {
  Vector x(size);
  for (double& value : x) value = std::normal_distribution()(random);
  return x;
}

Vector own_part(const Vector& all, const sparse::LinearOperator& a) {
  return {all.begin() + a.rows().first, all.begin() + a.rows().end()};
}

Array<double*> placed(const Vector& all, const sparse::LinearOperator& a) {
  Array<double*> x("x", a.x_size());
  sparse::to_places(a, to_device("own", own_part(all, a)).data(), x.data());
  return x;
}

void expect_near(const Array<double*>& x, const Vector& all, const sparse::LinearOperator& a,
                 double limit = 1e-13) {
  const Array<double*> in_rows("rows", x.size());
  sparse::to_rows(a, x.data(), in_rows.data());
  EXPECT_THAT(to_vector(in_rows), testing::Pointwise(testing::DoubleNear(limit), own_part(all, a)));
}

std::shared_ptr<sparse::Multigrid> cycle_of(const std::vector<Graph>& all, const Communicator& comm,
                                            const DefaultExec& exec = DefaultExec()) {
  std::vector<sparse::Level> levels(all.size());
  std::ranges::transform(all, levels.begin(), [&](const Graph& a) { return a.level(comm); });
  return std::make_shared<sparse::Multigrid>(levels, comm, HaloPath::staged, exec);
}

Vector product_of(const Graph& a, const Vector& x) {
  const Vector zeros(a.size());
  Vector y(a.size());
  for (Index row = 0; row < a.size(); ++row) y[row] = -a.residual(row, zeros, x);
  return y;
}

TEST(Multigrid, IsTheTextbooksCycleInTheOrderOfItsColours) {
  for (const int depths : {1, 2, 3}) {
    std::mt19937 random(depths);
    const Communicator comm = world().with_loopback(depths == 3);
    const std::vector<Graph> all = hierarchy(depths, random, comm.size());
    const auto cycle = cycle_of(all, comm);
    sparse::ColouredMatrix& a = *cycle->matrix();
    const Array<double*> z = placed(Vector(all[0].size(), NAN), a);
    for (int repeat = 0; repeat < 2; ++repeat) {  // The second finds the kept sums of the first.
      const Vector r = random_vector(all[0].size(), random);
      cycle->apply(placed(r, a), z);
      expect_near(z, textbook_cycle(all, 0, r, comm), a);
      a.apply(placed(r, a), z);
      expect_near(z, product_of(all[0], r), a);
    }
  }
}

TEST(Multigrid, PreconditionsASolverThatAllocatesNothing) {
  std::mt19937 random(4);
  const DefaultExec exec = second_instance();
  const std::vector<Graph> all = hierarchy(2, random, world().size());
  const auto cycle = cycle_of(all, world(), exec);
  const sparse::ColouredMatrix& a = *cycle->matrix();
  sparse::ConjugateGradient solver({cycle->matrix(), cycle, a.diagonal()}, world(),
                                   HaloPath::staged, exec);
  const Vector solution = random_vector(all[0].size(), random);
  const Array<double*> b = placed(product_of(all[0], solution), a);
  const Array<double*> x("x", a.x_size());
  const Array<double*> y("y", a.x_size());
  Kokkos::fence();
  solver.solve(b, y, {0, 1});  // Kokkos allocates for an instance's first reductions.
  y = 0;
  Kokkos::fence();
  {
    const ToolLog log;
    const sparse::CgOutcome cut = solver.iterate(b, x, {0, 3});
    EXPECT_EQ(std::pair(cut.converged, cut.iterations), std::pair(false, std::int64_t{3}));
    EXPECT_NEAR(solver.solve(b, x, {0, 0}).residual, cut.residual, 1e-14);
    EXPECT_TRUE(solver.solve(b, x, {1e-12}).converged);
    EXPECT_LT(solver.iterate(b, y, {1e-12}).iterations, 20);
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
  }
  Kokkos::fence();
  expect_near(x, solution, a, 1e-10);
  expect_near(y, solution, a, 1e-10);
}

TEST(Multigrid, RefusesCoarseRowsThatDoNotFit) {
  std::mt19937 random(5);
  std::vector<Graph> all = hierarchy(2, random, world().size());
  all[0].coarse_rows[0] = all[0].coarse_rows[1];
  EXPECT_THAT(error_of([&] { cycle_of(all, world()); }),
              HasSubstr("1 of a level's coarse rows are repeated"));
  all.pop_back();
  EXPECT_THAT(error_of([&] { cycle_of(all, world()); }), HasSubstr("but the next has 0"));
  EXPECT_THAT(error_of([&] { cycle_of({}, world()); }), HasSubstr("at least one"));
}

std::vector<int> plain_first_fit(const Graph& a) {
  std::vector<int> colours(a.size());
  for (Index row = 0; row < a.size(); ++row) {
    std::set<int> taken;
    for (Index other = 0; other < row; ++other) {
      if (a.rows[row].contains(other) || a.rows[other].contains(row)) taken.insert(colours[other]);
    }
    while (taken.contains(colours[row])) ++colours[row];
  }
  return colours;
}

TEST(Colours, AreThoseOfFirstFitInRoundsAndOnTheHost) {
  using namespace sparse::coloured;
  for (int seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    Graph a({{0, 1 + 30 * seed}}, 100 * seed, random);
    for (Index n = 0; seed == 7 && n < 70 * 70; ++n) a.join(3 * (n / 70), 3 * (n % 70), random);
    const sparse::LocalRows rows = a.level(alone()).matrix;
    EXPECT_TRUE(is_symmetric(Pattern::of(rows)));
    EXPECT_EQ(to_vector(colour_on_host(rows, true)), plain_first_fit(a));
    EXPECT_EQ(to_vector(colour_in_rounds(Pattern::of(rows), 999)), plain_first_fit(a));
    EXPECT_EQ(colour_in_rounds(Pattern::of(rows), 1).size() == 0, seed == 7);
  }
}

/// A matrix counts as symmetric if such an entry is tiny, and its two rows must still not race.
TEST(Colours, KeepApartTheRowsOfAnEntryWithoutAMirrorImage) {
  std::mt19937 random(1);
  Graph a({{0, 60}}, 50, random);
  for (Index n = 0; n < 60; ++n) a.rows[n].insert({n * 7 % 60, 1e-20});
  const auto places =
      to_vector(sparse::coloured::order_by_colour(a.level(alone()).matrix, {}).places);
  const std::vector<int> colours = plain_first_fit(a);
  for (int n = 0; n < 60 * 60; ++n)
    ASSERT_EQ(places[n / 60] < places[n % 60],
              std::pair(colours[n / 60], n / 60) < std::pair(colours[n % 60], n % 60));
}

TEST(Colours, TheKernelsForGpusAndForCpusGiveTheSameBitsWithOffsetsOfEveryWidth) {
  using namespace sparse::coloured;
  std::mt19937 random(6);
  Graph a({{0, 40'000}}, 0, random);
  for (Index row = 0; row < 900; ++row) {
    const Index reach = row < 300 ? 9 : row < 600 ? 3000 : 39'000;
    for (Index n = row % 13; n > 0; --n)
      a.join(row, row + static_cast<Index>(random() % reach), random);
  }
  sparse::ColouredMatrix matrix(a.level(alone()).matrix, {}, alone(), HaloPath::staged);
  const SlicedRows& format = matrix.format();
  EXPECT_THAT(format.totals.places_by_width, testing::Each(testing::Gt(0)));
  const Vector given = random_vector(a.size(), random);
  const Array<double*> x = placed(given, matrix);
  const Array<double*> y("y", x.size());
  const SliceWork<Product> work{format.view_of(format.interleaved.data()),
                                format.first_places.data(),
                                0,
                                {format.diagonal.data(), x.data(), y.data()}};
  const Index slices = std::ssize(format.first_places);
  sparse::each("gpu", slices * slice_rows, RowAThread<Product>{work});
  expect_near(y, product_of(a, given), matrix);
  const Vector of_gpu = to_vector(y);
  y = 0;
  sparse::each("cpu", slices, SliceAThread<Product>{work});
  EXPECT_TRUE(to_vector(y) == of_gpu);
}

}  // namespace
}  // namespace squall::test
