// Random grids, against arrays that hold a whole field.

#include <squall/grid/field.hpp>
#include <squall/grid/field_io.hpp>
#include <squall/grid/ghost_exchange.hpp>
#include <squall/math/digest.hpp>

#include <support/random_grid.hpp>
#include <support/tool_log.hpp>

#include <list>
#include <numeric>
#include <random>

namespace squall::test {
namespace {

using Point = std::array<Index, 3>;
constexpr double untouched = -1;

/// A field, with its own values and its ghosts as lists on the host.
template <int N, class T> struct Specimen {
  const Grid& grid;
  Field<N, T> field;
  double number;

  Specimen(const Grid& on, int faces, double first)
      : grid(on), field(on, "f", faces), number(first) {
    std::vector<double> values;
    for (const Point& point : points())
      values.push_back(beyond(point) > 0 ? untouched : value(point));
    move(values, true);
  }

  /// All that it has room for, in row-major order.
  std::vector<Point> points() const {
    std::vector<Point> all{{}};
    for (int d = 0; d < N; ++d) {
      const Interval own = grid.own(d, field.faces);
      std::vector<Point> longer;
      for (Point point : all) {
        for (point[d] = own.first - field.ghosts[d]; point[d] < own.end() + field.ghosts[d];
             ++point[d])
          longer.push_back(point);
      }
      all = longer;
    }
    return all;
  }

  /// The axes along which a point lies outside the block, or 9 if it is further than `depths`.
  int beyond(const Point& point, const std::array<int, 3>& depths = {9, 9, 9}) const {
    int count = 0;
    for (int d = 0; d < N; ++d) {
      const Interval own = grid.own(d, field.faces);
      const Index distance = std::max(own.first - point[d], point[d] - own.end() + 1);
      count += distance > depths[d] ? 9 : distance > 0 ? 1 : 0;
    }
    return count;
  }

  /// What the whole field has there.
  double value(const Point& point) const {
    Index position = 0;
    for (int d = 0; d < N; ++d) {
      const Index total = grid.total(d, field.faces);
      if (grid.axis(d).boundary == Boundary::closed && (point[d] < 0 || point[d] >= total))
        return untouched;
      position = position * total + (point[d] % total + total) % total;
    }
    return number + static_cast<double>(position);
  }

  void move(std::vector<double>& values, bool into_field) const {
    std::vector<Index> indices;
    for (const Point& point : points()) indices.insert(indices.end(), point.begin(), point.end());
    values.resize(indices.size() / 3);
    const auto at = to_device("at", indices).reshape(values.size(), 3);
    const Array<double*> list = to_device("list", values);
    parallel_for(values.size(), Move{field, at, list, into_field});
    values = to_vector(list);
  }

  void expect_filled(const GhostChoice& choice) const {
    std::vector<double> expected;
    for (const Point& point : points()) {
      const bool is_filled = beyond(point, choice.depths) <= (choice.corners ? 3 : 1);
      expected.push_back(is_filled ? value(point) : untouched);
    }
    std::vector<double> found;
    move(found, false);
    EXPECT_EQ(found, expected);
  }

  struct Move {
    Field<N, T> field;
    Array<Index**> at;
    Array<double*> list;
    bool into_field;

    KOKKOS_FUNCTION void operator()(Index n) const {
      T* place = nullptr;
      if constexpr (N == 1) place = &field(at(n, 0));
      if constexpr (N == 2) place = &field(at(n, 0), at(n, 1));
      if constexpr (N == 3) place = &field(at(n, 0), at(n, 1), at(n, 2));
      if (into_field) *place = static_cast<T>(list(n));
      list(n) = *place;
    }
  };
};

/// The centres, the corners, or the faces or edges of any axis.
int any_place(int dimensions, std::mt19937& random) {
  const int axis = static_cast<int>(random() % dimensions);
  return std::array{at_centres, axis, axis, at_corners, on_edges(axis)}[random() % 5];
}

template <int N> void try_exchange(std::mt19937& random) {
  const Grid grid = random_grid(N, random);
  const auto any_faces = [&] { return any_place(N, random); };
  const Specimen<N, float> narrow(grid, any_faces(), 1000);
  const int faces = any_faces();
  Specimen<N, double> wide(grid, faces, 0.1);
  Specimen<N, double> spare(grid, faces, 0.7);
  GhostChoice choice{.corners = random() % 2 == 0};
  if (random() % 3 == 0) choice.depths[random() % N] = static_cast<int>(random() % 3);

  GhostExchange exchange(grid, {&narrow.field, &wide.field}, choice);
  exchange.run();
  narrow.expect_filled(choice);
  wide.expect_filled(choice);
  std::swap(wide.field, spare.field);
  std::swap(wide.number, spare.number);
  exchange.run();
  wide.expect_filled(choice);
}

TEST(Grid, AnExchangeFillsTheGhostsFromTheWholeFieldAndNothingElse) {
  std::mt19937 random(24);
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(trial);
    try_exchange<1>(random);
    try_exchange<2>(random);
    try_exchange<3>(random);
  }
}

TEST(Grid, EachRankMayStartAndFinishSeveralExchangesInAnOrderOfItsOwn) {
  std::mt19937 random(33);
  std::mt19937 own(world().rank());
  for (int trial = 0; trial < 30; ++trial) {
    SCOPED_TRACE(trial);
    const std::array grids{random_grid(2, random), random_grid(2, random)};
    std::list<Specimen<2, double>> fields;
    std::list<GhostExchange> exchanges;
    std::vector<GhostExchange*> order;
    for (int n = 0; n < 6; ++n) {
      const Grid& grid = grids[random() % 2];
      fields.emplace_back(grid, at_centres, 1000 * n);
      exchanges.emplace_back(grid, FieldList{&fields.back().field});
      if (n > 0 && random() % 4 == 0) {  // Its tags are free again.
        exchanges.pop_front();
        fields.pop_front();
      }
    }
    for (GhostExchange& exchange : exchanges) order.push_back(&exchange);
    std::ranges::shuffle(order, own);
    for (GhostExchange* const exchange : order) exchange->start();
    std::ranges::shuffle(order, own);
    const std::size_t before_barrier = own() % (order.size() + 1);
    for (std::size_t n = 0; n <= order.size(); ++n) {
      if (n == before_barrier) world().barrier();
      if (n < order.size()) order[n]->finish();
    }
    for (const Specimen<2, double>& field : fields) field.expect_filled({});
  }
}

TEST(Grid, AUsersReceiveOfAnyTagSeesNoGhostAndNoGhostIsAUsersMessage) {
  const Grid grid(world().with_loopback(true), {{24, Boundary::periodic, 1}});
  const Specimen<1, double> each(grid, at_centres, 0.5);
  GhostExchange exchange(grid, {&each.field});
  const int next = (world().rank() + 1) % world().size();
  const std::array<double, 2> sent{-7, -8};
  std::array<double, 2> received{};
  std::array<MPI_Request, 4> requests{};
  for (int n = 0; n < 2; ++n)
    MPI_Irecv(&received[n], 1, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, grid.comm().get(),
              &requests[n]);
  exchange.start();
  MPI_Isend(sent.data(), 1, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[2]);
  exchange.finish();
  MPI_Isend(&sent[1], 1, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
  EXPECT_EQ(received, sent);
  each.expect_filled({});
}

TEST(Grid, TheCopiesForGpusAreThoseForCpus) {
  const GridAxis axis{5, Boundary::periodic, 2};
  const Grid grid(alone(), {{1, Boundary::periodic, 3}, axis, axis});
  for (const bool for_gpu : {false, true}) {
    const Specimen<3, double> each(grid, 1, 0);
    const GhostChoice choice{.corners = true};
    const detail::ExchangePlan plan(grid, {&each.field}, choice.depths, choice.corners);
    detail::BoxCopies(plan.wraps, for_gpu).launch(DefaultExec(), "wraps", {each.field.first});
    each.expect_filled(choice);
  }
}

TEST(Grid, AnExchangeAllocatesNothingAndRefusesMisuse) {
  const Grid grid(world(), {{12, Boundary::periodic, 1}, {12, Boundary::periodic, 1}});
  Field<2> u(grid, "u");
  GhostExchange exchange(grid, {&u});
  {
    const ToolLog log;
    exchange.run();
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty());
  }
  EXPECT_THAT(error_of([&] { exchange.finish(); }), HasSubstr("before it has started"));
  u = Field<2>(grid, "on faces", 0);
  EXPECT_THAT(error_of([&] { exchange.start(); }), HasSubstr("another layout"));
  EXPECT_THAT(error_of([&] { Field<3>(grid, "w"); }),
              HasSubstr("has 3 dimensions, and its grid 2"));
  EXPECT_THAT(error_of([] { Grid(world(), {{0, Boundary::closed}}); }), HasSubstr("0 cells"));
}

TEST(Grid, TheBlocksOfAnyNumberOfRanksTileTheGrid) {
  std::mt19937 random(25);
  for (int trial = 0; trial < 200; ++trial) {
    const auto ranks = static_cast<int>(1 + random() % 48);
    std::vector<GridAxis> axes(1 + random() % 3, {0, Boundary::periodic, 2});
    for (GridAxis& axis : axes) axis.cells = static_cast<Index>(96 + random() % 50);
    axes[0].keep_whole = axes.size() > 1 && random() % 2 == 0;
    Index uncovered = 1;
    for (const GridAxis& axis : axes) uncovered *= axis.cells;
    for (int rank = 0; rank < ranks; ++rank) {
      const std::vector<AxisSplit> own = decompose(axes, ranks, rank);
      Index cells = 1;
      for (std::size_t d = 0; d < axes.size(); ++d) {
        cells *= own[d].own.size;
        const AxisSplit next = decompose(axes, ranks, own[d].after)[d];
        EXPECT_EQ(next.own.first, own[d].own.end() % axes[d].cells);
        EXPECT_EQ(next.before, rank);
        EXPECT_TRUE(!axes[d].keep_whole || own[d].parts == 1);
      }
      uncovered -= cells;
    }
    EXPECT_EQ(uncovered, 0);
  }
  const GridAxis cube{64, Boundary::periodic};
  EXPECT_EQ(decompose({{64, Boundary::closed}, cube, cube}, 2, 0)[0].parts, 2);
}

void add_one(const Field<3>& field, const Bounds<3>& box) {
  parallel_for(box, KOKKOS_LAMBDA(Index k, Index j, Index i) { field(k, j, i) += 1; });
}

TEST(Grid, TheInteriorAndTheRimCoverEachOwnValueOnce) {
  std::mt19937 random(26);
  for (int trial = 0; trial < 40; ++trial) {
    const Grid grid = random_grid(3, random);
    const Field<3> field(grid, "f", trial % 4 - 1);
    add_one(field, field.interior());
    for (const Bounds<3>& box : field.rim()) add_one(field, box);
    const Extremes extremes = extremes_of(grid, field);
    EXPECT_EQ(std::pair(extremes.min, extremes.max), std::pair(1.0, 1.0));
    for (int d = 0; d < 3; ++d) {
      EXPECT_EQ(field.interior().loops[d].trips,
                std::max<Index>(field.own().loops[d].trips - Index{2} * field.ghosts[d], 0));
    }
  }
}

template <int N>
void try_sums_and_files(const std::string& path, std::mt19937& random, bool is_floor = false) {
  const Grid grid = random_grid(N, random);
  const int faces = is_floor ? on_floor : any_place(N, random);
  const Specimen<N, double> a(grid, faces, 0.25);
  const Specimen<N, float> b(grid, faces, 7);
  Index size = 1;
  for (int d = 0; d < N; ++d) size *= grid.total(d, faces);
  std::vector<double> whole(size);
  std::iota(whole.begin(), whole.end(), 0.25);
  std::uint64_t digest = 0;
  for (Index n = 0; n < size; ++n)
    digest += digest_term(2 * n, whole[n]) + digest_term(2 * n + 1, whole[n] + 6.75);
  EXPECT_EQ(digest_of(grid, {&a.field, &b.field}), digest);
  EXPECT_EQ(sum_of(grid, a.field), std::accumulate(whole.begin(), whole.end(), 0.0));
  EXPECT_EQ(extremes_of(grid, a.field).max, whole.back());
  const Specimen<N, float> broken(grid, faces, NAN);
  EXPECT_EQ(count_not_finite(grid, {&a.field, &broken.field}), size);

  NetcdfFile file(world(), path, NetcdfFile::Mode::create);
  for (const char* const name : {"a", "b"}) define_field(file, name, grid, faces);
  write_field(file, "a", grid, a.field);
  write_field(file, "b", grid, b.field);
  file.sync();
  std::vector<double> stored(size);
  file.read("a", file.whole("a"), stored.data());
  EXPECT_EQ(stored, whole);
  EXPECT_EQ(stored_digest(file, grid, {{"a", faces}, {"b", faces}}), digest);
  const Field<N> again(grid, "again", faces);
  read_field(file, "a", grid, again);
  EXPECT_EQ(digest_of(grid, {&again, &b.field}), digest);
}

TEST(Grid, ACornerOrAnEdgeLiesOnTheFacesAcrossSeveralAxes) {
  const GridAxis walled{.cells = 9, .boundary = Boundary::closed};
  const Grid grid(world(), {walled, walled, {.cells = 9, .boundary = Boundary::periodic}});
  const auto counts = [&](int place) {
    return std::array{grid.total(0, place), grid.total(1, place), grid.total(2, place)};
  };
  EXPECT_THAT(counts(at_corners), ElementsAre(10, 10, 9));
  EXPECT_THAT(counts(on_edges(0)), ElementsAre(9, 10, 9));
  EXPECT_THAT(dimensions_of(grid, at_corners), ElementsAre("z_face", "y_face", "x_face"));
  EXPECT_THAT(dimensions_of(grid, on_edges(1)), ElementsAre("z_face", "y", "x_face"));
}

void try_components_and_extremes() {
  const GridAxis ring{.cells = 11, .boundary = Boundary::periodic, .ghosts = 1};
  const Grid grid(world(), {ring, ring});
  VectorField<2, 2> q(grid, "q");
  VectorField<2, 2> other(grid, "other");
  GhostExchange ghosts(grid, q.components());
  const Bounds<2> cells = q[0].own();
  parallel_for(
      cells, KOKKOS_LAMBDA(Index j, Index i) {
        for (int c = 0; c < 2; ++c) other(c, j, i) = static_cast<double>(1000 * c + 11 * j + i);
      });
  std::swap(q, other);
  ghosts.run();
  const auto step = KOKKOS_LAMBDA(Index j, Index i) { return q(1, j, i + 1) - q(0, j - 1, i); };
  EXPECT_EQ(global_max(grid, cells, step), 1000 + 11 + 1);
  EXPECT_EQ(global_min(grid, cells, step), 1000 - 110 - 10);
  const auto broken = KOKKOS_LAMBDA(Index j, Index i) { return j == 3 && i == 7 ? NAN : -0.0; };
  EXPECT_EQ(global_max(grid, cells, broken), INFINITY);
  EXPECT_EQ(global_min(grid, cells, broken), -INFINITY);
  EXPECT_EQ((VectorField<2, 2>(grid, "staggered", {1, 0})[1].faces), 0);
}

TEST(Grid, ComponentsAreExchangedAndExtremesAreThoseOfAllRanks) { try_components_and_extremes(); }

TEST(Grid, DigestsSumsAndFilesAreThoseOfTheWholeField) {
  const Scratch scratch;
  std::mt19937 random(27);
  for (int trial = 0; trial < 4; ++trial) {
    try_sums_and_files<1>(scratch / "1.nc", random);
    try_sums_and_files<2>(scratch / "2.nc", random);
    try_sums_and_files<3>(scratch / "3.nc", random);
    try_sums_and_files<2>(scratch / "2.nc", random, /*is_floor=*/true);
    try_sums_and_files<3>(scratch / "3.nc", random, /*is_floor=*/true);
  }
}

}  // namespace
}  // namespace squall::test
