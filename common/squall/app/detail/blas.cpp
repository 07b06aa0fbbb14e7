// The names, arguments and constants here are those of the three libraries' documented interfaces.

#include <squall/app/probe/blas.hpp>

#include <squall/runtime/detail/default_stream.hpp>
#include <squall/runtime/detail/loaded_library.hpp>
#include <squall/runtime/device.hpp>

#include <array>
#include <cstdlib>
#include <vector>

namespace squall {
namespace detail {

struct BlasProduct {
  VendorBlas::Type type;
  int side;
  double alpha;
  const void* a;
  const void* b;
  void* c;

  /// One of three constants, by the type.
  int pick(int fp64, int fp32, int bf16) const {
    return std::array{fp64, fp32, bf16}[static_cast<int>(type)];
  }
};

}  // namespace detail

namespace {

using detail::BlasProduct, detail::LoadedLibrary;
using Type = VendorBlas::Type;

/// Calls `multiply` with the addresses of alpha and of a zero, in the type of the product.
template <class Multiply> bool with_scalars(const BlasProduct& p, const Multiply& multiply) {
  const std::array doubles{p.alpha, 0.0};
  const std::array floats{static_cast<float>(p.alpha), 0.0F};
  return p.type == Type::fp64 ? multiply(doubles.data(), doubles.data() + 1)
                              : multiply(floats.data(), floats.data() + 1);
}

bool cublas_product(const LoadedLibrary& blas, void* handle, const BlasProduct& p) {
  constexpr int as_stored = 0, any_algorithm = -1;
  const int n = p.side, factors = p.pick(1, 0, 14), result = p.pick(1, 0, 0);
  return with_scalars(p, [&](const void* alpha, const void* zero) {
    return blas.call("cublasGemmEx", handle, as_stored, as_stored, n, n, n, alpha, p.a, factors, n,
                     p.b, factors, n, zero, p.c, result, n, p.pick(70, 68, 68), any_algorithm);
  });
}

bool rocblas_product(const LoadedLibrary& blas, void* handle, const BlasProduct& p) {
  constexpr int as_stored = 111;
  const int n = p.side, factors = p.pick(152, 151, 168), result = p.pick(152, 151, 151);
  return with_scalars(p, [&](const void* alpha, const void* zero) {
    return blas.call("rocblas_gemm_ex", handle, as_stored, as_stored, n, n, n, alpha, p.a, factors,
                     n, p.b, factors, n, zero, p.c, result, n, p.c, result, n, result, 0, 0, 0U);
  });
}

/// OpenBLAS and MKL each have a name of their own for bfloat16.
const char* cblas_name(const LoadedLibrary& blas, Type type) {
  if (type != Type::bf16) return type == Type::fp64 ? "cblas_dgemm" : "cblas_sgemm";
  return blas.has("cblas_sbgemm") ? "cblas_sbgemm" : "cblas_gemm_bf16bf16f32";
}

template <class T> void cblas_product_of(const LoadedLibrary& blas, const BlasProduct& p) {
  constexpr int by_columns = 102, as_stored = 111;
  const int n = p.side;
  blas.find<void(int, int, int, int, int, int, T, const void*, int, const void*, int, T, void*,
                 int)>(cblas_name(blas, p.type))(by_columns, as_stored, as_stored, n, n, n,
                                                 static_cast<T>(p.alpha), p.a, n, p.b, n, 0, p.c,
                                                 n);
}

bool cblas_product(const LoadedLibrary& blas, void* /*handle*/, const BlasProduct& p) {
  p.type == Type::fp64 ? cblas_product_of<double>(blas, p) : cblas_product_of<float>(blas, p);
  return true;
}

}  // namespace

struct VendorBlas::Library {
  std::vector<std::string> files;
  const char* product_name;
  bool (*product)(const LoadedLibrary&, void* handle, const BlasProduct&);
  // A CPU's library has no handle.
  const char* create = nullptr;
  const char* set_stream = nullptr;
  const char* destroy = nullptr;
  std::unique_ptr<LoadedLibrary> calls{};
  void* handle = nullptr;

  static Library of(const std::string& backend) {
    if (backend == "cuda") {
      return {{SQUALL_FOUND_CUBLAS, "libcublas.so.13", "libcublas.so.12"},
              "cublasGemmEx",
              cublas_product,
              "cublasCreate_v2",
              "cublasSetStream_v2",
              "cublasDestroy_v2"};
    }
    if (backend == "hip") {
      return {{"librocblas.so", "librocblas.so.5", "librocblas.so.4"},
              "rocblas_gemm_ex",
              rocblas_product,
              "rocblas_create_handle",
              "rocblas_set_stream",
              "rocblas_destroy_handle"};
    }
    return {{}, "cblas_dgemm", cblas_product};
  }
};

VendorBlas::VendorBlas() : library_(std::make_unique<Library>(Library::of(backend_name()))) {
  Library& blas = *library_;
  const char* const variable = std::getenv("SQUALL_BLAS_LIBRARY");
  const std::string named = variable != nullptr ? variable : "";
  require(named.empty() || backend_name() != "sycl",
          "a build for SYCL has no use for SQUALL_BLAS_LIBRARY");
  for (const std::string& file : named.empty() ? blas.files : std::vector{named}) {
    if (blas.calls || file.empty()) continue;
    blas.calls = std::make_unique<LoadedLibrary>(file);
    if (!blas.calls->has(blas.product_name)) blas.calls.reset();
  }
  require(blas.calls || named.empty(), "SQUALL_BLAS_LIBRARY names ", named,
          ", which cannot be loaded or has no ", blas.product_name);
  if (!blas.calls || blas.create == nullptr) return;
  require(blas.calls->call(blas.create, &blas.handle) &&
              blas.calls->call(blas.set_stream, blas.handle, detail::default_stream()),
          "the vendor's library has failed in ", blas.create);
}

VendorBlas::~VendorBlas() {
  if (library_->handle != nullptr) library_->calls->call(library_->destroy, library_->handle);
}

bool VendorBlas::has(Type type) const {
  const Library& blas = *library_;
  return blas.calls && (blas.create != nullptr || blas.calls->has(cblas_name(*blas.calls, type)));
}

void VendorBlas::multiply(Type type, int side, double alpha, const void* a, const void* b,
                          void* c) const {
  const Library& blas = *library_;
  require(has(type) && blas.product(*blas.calls, blas.handle, {type, side, alpha, a, b, c}),
          "the vendor's library has failed in ", blas.product_name);
}

}  // namespace squall
