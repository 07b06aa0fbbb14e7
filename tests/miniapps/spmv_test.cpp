#include <spmv/generate.hpp>
#include <spmv/market.hpp>
#include <spmv/product.hpp>
#include <spmv/spmv.hpp>
#include <spmv/verify.hpp>

#include <squall/sparse/variants.hpp>

#include <support/testing.hpp>

#include <cmath>
#include <fstream>
#include <map>
#include <random>

namespace squall::test {
namespace {

Result multiply(const Communicator& comm, const std::string& kernels, const std::string& file,
                const std::string& recipe = "", bool staged = false) {
  const HaloPath path =
      choose_halo_path(comm, staged ? GpuAwareMode::off : GpuAwareMode::automatic).path;
  return spmv::run({{kernels, ""}, file, recipe, 0, 2}, Context(comm.with_halo_path(path)));
}

void expect_row_of_table(const std::string& folder, const std::string& row) {
  std::istringstream cells(row);
  std::vector<std::string> cell(9);
  for (std::string& each : cell) cells >> each;
  SCOPED_TRACE(cell[0]);
  const std::string path = folder + cell[0];
  if (cell[1] == "refuse") {
    EXPECT_THAT(error_of([&] { multiply(world(), "tuned", path); }),
                HasSubstr(cell[0] + ", line "));
    return;
  }
  const std::array names{"rows", "cols", "nnz", "y_norm2", "y_sum_real", "y_wsum_real"};
  for (const std::string& kernels : names_of(sparse::variants())) {
    const Result result = multiply(world(), kernels, path);
    EXPECT_EQ(result.verdict(), Verdict::pass) << kernels;
    for (std::size_t n = 0; n < names.size(); ++n) {
      const double limit = n < 3 || cell[6] == "nan"
                               ? 0
                               : 1e-12 * std::sqrt(std::stod(cell[3])) * std::stod(cell[6]);
      EXPECT_THAT(result.metric(names[n]),
                  testing::NanSensitiveDoubleNear(std::stod(cell[3 + n]), limit))
          << kernels << ' ' << names[n];
    }
  }
}

TEST(MatrixFiles, GiveTheirExpectedVerdictsAndChecksums) {
  if (reference_folder().empty()) GTEST_SKIP() << "SQUALL_REFERENCE_DIR is not set";
  for (const char* set : {"/matrices/small/", "/matrices/public/"}) {
    std::ifstream table(reference_folder() + set + "expected.tsv");
    std::string row;
    ASSERT_TRUE(std::getline(table, row));
    while (std::getline(table, row)) expect_row_of_table(reference_folder() + set, row);
  }
}

TEST(Spmv, EveryVariantIsRightAndTunedHasTheSameBitsEverywhere) {
  for (const auto& [recipe, digest] : {std::pair{"stencil7:33", "014f145dfb311932"},
                                       {"stencil27:20", "9af05f24a89c93da"},
                                       {"mesh:17", "77e992bbe07a89b7"},
                                       {"rmat:12", "5aa6ac7a332d4e1b"}}) {
    for (const std::string& kernels : names_of(sparse::variants()))
      EXPECT_EQ(multiply(world(), kernels, "", recipe).verdict(), Verdict::pass)
          << recipe << ' ' << kernels;
    for (const bool staged : {false, true})
      EXPECT_EQ(digest_text(multiply(world(), "tuned", "", recipe, staged).digest), digest);
  }
  EXPECT_EQ(multiply(world(), "tuned", "", "stencil7:10").metric("nnz"), 7 * 1000 - 6 * 100);
  EXPECT_EQ(multiply(world(), "tuned", "", "stencil27:10").metric("nnz"), 28 * 28 * 28);
}

TEST(Spmv, AMatrixCanGrowByAnyWholeFactor) {
  // A box of 4 x 4 x 12 cells has 3n - 2 pairs of neighbours or equals along a side of n.
  const spmv::Matrix stacked =
      spmv::generate(spmv::Recipe{"poisson27", 4, {1, 1, 3}, true}, 0, alone()).on_host();
  EXPECT_EQ(stacked.shape.rows, 4 * 4 * 12);
  EXPECT_EQ(stacked.values.size(), 10U * 10 * 34);

  const spmv::Matrix graph = spmv::generate("rmat:11.585", 0, alone()).on_host();
  EXPECT_EQ(graph.shape.rows, 3 * 1024);
  EXPECT_LT(std::ranges::max(graph.columns), 3 * 1024);
  EXPECT_EQ(multiply(world(), "tuned", "", "rmat:11.585").digest,
            multiply(alone(), "tuned", "", "rmat:11.585").digest);
  EXPECT_FALSE(spmv::parse_recipe("mesh:4.5"));
}

TEST(Spmv, TunedChoosesFromTheStructure) {
  const auto chosen = [](const char* recipe) {
    return spmv::Product(spmv::generate(recipe, 0, alone()), "tuned", alone()).description();
  };
  EXPECT_THAT(chosen("stencil7:32"), HasSubstr("100% as diagonals"));
  EXPECT_THAT(chosen("mesh:16"), HasSubstr("100% streamed with 16-bit"));
}

// A GPU sorts the rows of a matrix of this size, and a CPU streams them.
TEST(SpmvLarge, AMeshHasItsDigestOnAnySplitAndBackend) {
  const Result result = multiply(world(), "tuned", "", "mesh:50");
  EXPECT_EQ(result.verdict(), Verdict::pass);
  EXPECT_EQ(digest_text(result.digest), "e0822ff982cdb6ac");
}

TEST(SpmvLarge, AGraphHasItsDigestOnAnySplit) {
  const Result result = multiply(world(), "tuned", "", "rmat:18");
  EXPECT_THAT(std::get<std::string>(result.metrics[3].second), HasSubstr("with 32-bit columns"));
  EXPECT_EQ(result.verdict(), Verdict::pass);
  EXPECT_EQ(digest_text(result.digest), "a101f22b6bc1d70f");
}

TEST(Spmv, RandomMatricesWithEmptyAndLongRowsSurviveEveryFormat) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 12; ++trial) {
    const spmv::MatrixShape shape{static_cast<std::int64_t>(1 + random() % 300),
                                  trial % 2 == 0 ? 200'000 : 400};
    std::vector<spmv::Entry> entries;
    for (std::int64_t row = 0; row < shape.rows; ++row) {
      const auto length = random() % 20 == 0 ? random() % 5000 : random() % 4;
      for (unsigned n = 0; n < length; ++n)
        entries.push_back({row, static_cast<std::int64_t>(random() % shape.columns),
                           std::normal_distribution()(random)});
    }
    entries.push_back({0, 0, trial == 3 ? INFINITY : 1});
    if (!world().is_root()) entries.clear();
    const spmv::Matrix matrix = assemble(shape, entries, world());
    for (const std::string& kernels : names_of(sparse::variants())) {
      spmv::Product product(matrix, kernels, world());
      product.multiply();
      EXPECT_EQ(spmv::verify_rows(matrix, product.y(), world()).state, Check::State::passed)
          << kernels << ", trial " << trial;
    }
  }
}

TEST(Spmv, TheCheckCanFail) {
  const spmv::Matrix matrix = spmv::assemble({2, 2}, {{0, 0, 2}, {1, 1, 8}}, alone());
  EXPECT_EQ(spmv::verify_rows(matrix, from_host({2, 9}), alone()).state, Check::State::passed);
  EXPECT_EQ(spmv::verify_rows(matrix, from_host({2, 9 + 1e-13}), alone()).note,
            "the first wrong row is 2");
  EXPECT_EQ(spmv::verify_rows(matrix, from_host({NAN, 9}), alone()).state, Check::State::failed);
}

TEST(Spmv, TheCheckHoldsAtBothEndsOfTheRangeOfADouble) {
  const auto state = [](double first, double second, double found) {
    const spmv::Matrix row = spmv::assemble({1, 8}, {{0, 0, first}, {0, 7, second}}, alone());
    return spmv::verify_rows(row, from_host({found}), alone()).state;
  };
  using enum Check::State;
  EXPECT_EQ(state(1.5e308, -1.25e308, 1.5e308 - 1.25e308), passed);
  EXPECT_EQ(state(1.5e308, -1.25e308, 2.6e307), failed);
  EXPECT_EQ(state(1.5e308, 1.25e308, INFINITY), passed);
  EXPECT_EQ(state(1e307, 1e307, INFINITY), failed);
  EXPECT_EQ(state(0x1p-1070, 0x1p-1070, 0x1p-1069), passed);
  EXPECT_EQ(state(0x1p-1070, 0x1p-1070, 0x1p-1070), failed);
}

TEST(Spmv, AWrongRowOnTheLastRankFailsOnAll) {
  const spmv::DeviceMatrix matrix = spmv::generate("stencil7:4", 0, world());
  spmv::Product product(matrix, "tuned", world());
  product.multiply();
  std::vector<double> y = to_host(product.y());
  if (world().rank() == world().size() - 1) y.back() += 1e-9;
  EXPECT_EQ(spmv::verify_rows(matrix, from_host(y), world()).note, "the first wrong row is 64");
}

TEST(Spmv, TheResidualCheckCanFail) {
  const spmv::Matrix matrix = spmv::assemble({2, 2}, {{0, 0, 3}, {1, 1, 4}}, alone());
  const auto state = [&](const std::vector<double>& x, double claimed) {
    return spmv::verify_residual(matrix, from_host({3, 4}), from_host(x), claimed, alone()).state;
  };
  EXPECT_EQ(state({1, 1}, 0), Check::State::passed);
  EXPECT_EQ(state({0, 1}, 0.6), Check::State::passed);
  EXPECT_EQ(state({1 + 1e-12, 1}, 0), Check::State::failed);
  EXPECT_EQ(state({NAN, 1}, 0), Check::State::failed);
}

spmv::Matrix read_text_as_matrix(const Scratch& scratch, const std::string& content,
                                 std::int64_t block_bytes) {
  world().on_root([&] { std::ofstream(scratch / "m.mtx", std::ios::binary) << content; });
  return spmv::read_market(scratch / "m.mtx", world(), block_bytes);
}

TEST(Market, RandomFilesReadTheSameInBlocksOfAnySize) {
  const Scratch scratch;
  std::mt19937 random(9);
  for (int trial = 0; trial < 40; ++trial) {
    const bool array = trial % 2 == 0;
    const bool symmetric = trial % 4 < 2;
    const int n = 1 + trial % 7;
    const std::string end = trial % 3 == 0 ? " \r\n" : "\n";
    std::map<std::pair<std::int64_t, std::int64_t>, double> expected;
    std::string body;
    int listed = 0;
    for (int column = 0; column < n; ++column) {
      for (int row = symmetric ? column : 0; row < n; ++row) {
        for (auto copies = array ? 1 : random() % 3; copies > 0; --copies, ++listed) {
          const double value = static_cast<double>(random() % 64) / 4;
          body += text(random() % 5 == 0 ? text("% note", end, end) : "",
                       array ? "" : text(row + 1, '\t', column + 1, ' '), value, end);
          expected[{row, column}] += value;
          if (symmetric && row != column) expected[{column, row}] += value;
        }
      }
    }
    const std::string header =
        text(trial % 5 == 0 ? "\xEF\xBB\xBF" : "", "%%MatrixMarket MATRIX ",
             array ? "Array" : "coordinate", " real ", symmetric ? "Symmetric" : "general", end, n,
             ' ', n, array ? "" : text(' ', listed), end);
    const spmv::Matrix matrix =
        read_text_as_matrix(scratch, header + body.substr(0, body.size() - trial % 2), 1 + trial);
    EXPECT_EQ(world().sum(matrix.values.size()), expected.size());
    for (std::int64_t row = 0; row < matrix.own.size; ++row) {
      for (auto e = matrix.starts[row]; e < matrix.starts[row + 1]; ++e)
        EXPECT_EQ(matrix.values[e], (expected[{matrix.own.first + row, matrix.columns[e]}]));
    }
  }
}

TEST(Market, ARefusalNamesTheLineAndTheCause) {
  const Scratch scratch;
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const std::map<std::string, std::string> cases{
      {"", "line 1: the file ends before its header"},
      {banner + "2 2 2\n1 1 1\n\n1 3 1\n9 9 9\n", "line 5: the column \"3\""},
      {banner + "2 2 1\n1 1 1\n%\n2 2 1\n2 1 x\n", "line 5: there are more entries"},
      {banner + "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of the 2"},
      {banner + "2 2 1\n1 1 1,5\n", "line 3: the value \"1,5\" is not a number"},
      {banner + "2 2 1\n1 1 1e999\n", "too large for double precision"},
      {banner + "2 2 1\n1 1 1 1\n", "line 3: unexpected \"1\""},
      {banner + "9 9 999999999999\n", "line 2: the header declares"},
      {banner + "99999999999999 9 0\n",
       "line 2: a matrix of 99999999999999 x 9 with 0 entries is too large"}};
  for (const auto& refusal : cases) {
    for (const int block : {3, 1000})
      EXPECT_THAT(error_of([&] { read_text_as_matrix(scratch, refusal.first, block); }),
                  HasSubstr(refusal.second));
  }
}

}  // namespace
}  // namespace squall::test
