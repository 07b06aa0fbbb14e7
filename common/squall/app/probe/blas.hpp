#pragma once

#include <cstdint>
#include <memory>

namespace squall {

/// The vendor's library for products of dense matrices: cuBLAS, rocBLAS, or on a CPU the CBLAS that
/// the variable SQUALL_BLAS_LIBRARY names. It is loaded only now, so a program starts without it.
class VendorBlas {
public:
  /// The type of the factors. With `bf16`, the sums and the product are floats.
  enum class Type : std::uint8_t { fp64, fp32, bf16 };

  /// Kokkos must be running. Throws if the variable names a library that cannot be used.
  VendorBlas();
  VendorBlas(const VendorBlas&) = delete;
  VendorBlas& operator=(const VendorBlas&) = delete;
  ~VendorBlas();

  /// Whether the library is there, and can multiply this type.
  bool has(Type type) const;

  /// Queues c = alpha a b behind the default instance's kernels. The matrices are square, lie in
  /// the device's memory, and are stored by columns.
  void multiply(Type type, int side, double alpha, const void* a, const void* b, void* c) const;

private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace squall
