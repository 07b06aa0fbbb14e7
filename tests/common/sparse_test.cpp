#include <squall/sparse/distributed_matrix.hpp>
#include <squall/sparse/variants.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <random>

namespace squall::test {
namespace {

/// The same on every rank. Its values are small whole numbers, so every sum is exact in any order.
std::vector<sparse::Entry> random_entries(const sparse::MatrixShape& shape, std::mt19937& random) {
  std::vector<sparse::Entry> entries;
  for (std::int64_t row = 0; row < shape.rows; ++row) {
    for (auto length = random() % 16 == 0 ? 900 : random() % 6; length > 0; --length) {
      entries.push_back({row, static_cast<std::int64_t>(random() % shape.columns),
                         static_cast<double>(random() % 19) - 9});
    }
  }
  return entries;
}

std::vector<double> part_of(const std::vector<double>& whole, Interval part) {
  return {whole.begin() + part.first, whole.begin() + part.end()};
}

TEST(Sparse, AppliesEveryFormatToOneVectorAfterAnother) {
  std::mt19937 random(11);
  for (const sparse::MatrixShape shape : {sparse::MatrixShape{2, 2}, {150, 150}, {40, 2000}}) {
    const std::vector<sparse::Entry> entries = random_entries(shape, random);
    const sparse::Matrix rows =
        assemble(shape, world().is_root() ? entries : std::vector<sparse::Entry>{}, world());
    for (const sparse::Variant& variant : sparse::variants()) {
      for (const GpuAwareMode mode : {GpuAwareMode::automatic, GpuAwareMode::off}) {
        sparse::DistributedMatrix a(rows, variant.name, world(),
                                    choose_halo_path(world(), mode).path);
        std::vector<Array<double*>> earlier;  // They are kept, so that each x has a new address.
        for (int product = 0; product < 2; ++product) {
          std::vector<double> x(shape.columns);
          for (double& value : x) value = static_cast<double>(random() % 100);
          std::vector<double> expected(shape.rows);
          for (const auto& [row, column, value] : entries) expected[row] += value * x[column];

          std::vector<double> own = part_of(x, a.columns());
          own.resize(a.x_size(), NAN);
          earlier.push_back(to_device("x", own));
          const Array<double*> y = to_device("y", std::vector<double>(a.rows().size, NAN));
          a.apply(earlier.back(), y);
          EXPECT_EQ(to_vector(y), part_of(expected, a.rows())) << variant.name;
        }
      }
    }
  }
}

TEST(Sparse, AProductAllocatesNothingAndStaysOnItsInstance) {
  std::mt19937 random(12);
  const sparse::Matrix rows = sparse::assemble({99, 99}, random_entries({99, 99}, random), world());
  const DefaultExec exec = second_instance();
  for (const sparse::Variant& variant : sparse::variants()) {
    sparse::DistributedMatrix a(rows, variant.name, world(), HaloPath::staged, exec);
    const Array<double*> x("x", a.x_size());
    const Array<double*> y("y", a.rows().size);
    a.apply(x, y);
    const ToolLog log;
    a.apply(x, y);
    EXPECT_THAT(ToolLog::allocations, testing::IsEmpty()) << variant.name;
    if (ExecTraits<>::is_gpu) {
      EXPECT_TRUE(ToolLog::all_ran_on(exec)) << variant.name;
    }
  }
}

TEST(Sparse, AHaloExchangeChangesOnlyWhatItsMessagesFill) {
  const Array<double*> outgoing = to_device("outgoing", std::vector<double>{1, 2, 3, 4, 5});
  const Array<double*> incoming = to_device("incoming", std::vector<double>(5, 9));
  const std::vector<HaloMessage> messages{{0, 0, {3, 1}}, {0, 1, {0, 1}}, {0, 2, {1, 1}}};
  HaloExchange exchange(alone(), HaloPath::staged, outgoing, messages, incoming, messages);
  exchange.start();
  exchange.finish();
  EXPECT_THAT(to_vector(incoming), ElementsAre(1, 2, 9, 4, 9));
}

TEST(Sparse, AHaloMessageMustLieInsideItsBuffer) {
  const Array<double*> two("two", 2);
  EXPECT_THAT(
      error_of([&] { HaloExchange(alone(), HaloPath::staged, two, {{0, 0, {1, 2}}}, two, {}); }),
      HasSubstr("lies outside its buffer"));
}

TEST(Sparse, OneRanksEntryOutsideTheMatrixIsAnErrorOnEveryRank) {
  const bool is_last = world().rank() == world().size() - 1;
  for (const sparse::Entry entry : {sparse::Entry{3, 0, 1}, {0, 4, 1}, {-1, 0, 1}, {0, -1, 1}}) {
    const std::vector<sparse::Entry> entries{is_last ? entry : sparse::Entry{0, 0, 1}};
    EXPECT_THAT(error_of([&] { sparse::assemble({3, 4}, entries, world()); }),
                HasSubstr("outside"));
  }
}

TEST(Sparse, RefusesVectorsThatDoNotFit) {
  const sparse::Matrix rows = sparse::assemble({2, 2}, {{0, 1, 1}}, alone());
  sparse::DistributedMatrix a(rows, "tuned", alone(), HaloPath::staged);
  const Array<double*> two("two", 2);
  EXPECT_THAT(error_of([&] { a.apply(Array<double*>("one", 1), two); }),
              HasSubstr("x must have 2 entries and its y 2, not 1 and 2"));
  EXPECT_THAT(error_of([&] { a.apply(two, two); }), HasSubstr("different arrays"));
  EXPECT_THAT(error_of([&] { sparse::DistributedMatrix(rows, "fast", alone(), HaloPath::staged); }),
              HasSubstr("no kernel variant called \"fast\"; choose from reference, "));
}

}  // namespace
}  // namespace squall::test
