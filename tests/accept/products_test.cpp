#include <accept/products.hpp>

#include <squall/array/transfer.hpp>

#include <support/testing.hpp>
#include <support/tool_log.hpp>

#include <random>

namespace squall::test {
namespace {

/// While it exists, the vendor's library is the stand-in, if there is one, and a product's bytes
/// pass through `change` before they are checked.
class ChangedProducts {
public:
  static inline std::function<void(std::vector<std::uint8_t>&)> change;

  explicit ChangedProducts(std::size_t product_bytes) {
    if (const char* const fake = std::getenv("SQUALL_FAKE_BLAS"))
      setenv("SQUALL_BLAS_LIBRARY", fake, 1);
    bytes = product_bytes;
    namespace tools = Kokkos::Tools::Experimental;
    tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void* block, std::uint64_t size) {
          if (label == std::string_view("squall::accept::product::result"))
            product = static_cast<std::uint8_t*>(const_cast<void*>(block)) + (size - bytes);
        });
    tools::set_end_parallel_for_callback([](std::uint64_t) {
      if (ToolLog::kernels.back() != "squall::accept::product" || !change) return;
      ToolLog::kernels.emplace_back("the fault");
      const Array<std::uint8_t*> there(product, bytes);
      std::vector<std::uint8_t> here = to_vector(there);
      change(here);
      Array<std::uint8_t*, Kokkos::HostSpace>(here.data(), bytes).deep_copy_to(there);
    });
  }
  ChangedProducts(const ChangedProducts&) = delete;
  ChangedProducts& operator=(const ChangedProducts&) = delete;
  ~ChangedProducts() {
    change = {};
    unsetenv("SQUALL_BLAS_LIBRARY");
  }

private:
  static inline std::uint8_t* product = nullptr;
  static inline std::size_t bytes = 0;
  ToolLog log_;
};

TEST(Accept, AProductIsExactAndAnyFlippedBitOrStaleResultIsFound) {
  using Type = VendorBlas::Type;
  constexpr std::size_t side = 32;
  std::mt19937 random(1);
  for (const Type type : {Type::fp64, Type::fp32, Type::bf16}) {
    const std::size_t entry_bytes = type == Type::fp64 ? 8 : 4;
    const ChangedProducts products(side * side * entry_bytes);
    if (!VendorBlas().has(type)) GTEST_SKIP() << "there is no library for products";
    const accept::Multiply multiply = accept::make_multiplier(type, side);
    for (const int seed : {0, 0, 1, 2}) EXPECT_EQ(multiply(seed).error, 0U);

    for (std::size_t bit = 0; bit < 8 * entry_bytes; ++bit) {
      ChangedProducts::change = [&](std::vector<std::uint8_t>& bytes) {
        bytes[random() % (side * side) * entry_bytes + bit / 8] ^= 1 << bit % 8;
      };
      EXPECT_NE(multiply(3).error, 0U) << "bit " << bit;
    }

    std::vector<std::uint8_t> stale;
    ChangedProducts::change = [&](auto& bytes) { stale.empty() ? stale = bytes : bytes = stale; };
    EXPECT_EQ(multiply(3).error, 0U);
    EXPECT_NE(multiply(3).error, 0U);
  }
}

}  // namespace
}  // namespace squall::test
