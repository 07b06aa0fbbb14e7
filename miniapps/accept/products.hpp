#pragma once

// The test of the matrix units, through the vendor's library.

#include <squall/app/probe/blas.hpp>

#include <functional>

namespace squall::accept {

struct CheckedProduct {
  double seconds;       ///< of the product alone
  std::uint64_t error;  ///< 0 if the product is exact. Any one wrong entry changes it.
};

/// Multiplies the two matrices of a seed, and checks the product on the device.
using Multiply = std::function<CheckedProduct(std::uint64_t seed)>;

/// The side of the matrices is a power of two. The library must have that type.
Multiply make_multiplier(VendorBlas::Type type, int side);

}  // namespace squall::accept
