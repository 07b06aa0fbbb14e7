#pragma once

#include <squall/squall.hpp>

namespace squall::lesson {

/// Return the least time that a kernel can take on a machine with these two limits.
inline double least_seconds(double operations, double bytes, double operations_a_second,
                            double bytes_a_second) {
  return operations / operations_a_second + bytes / bytes_a_second;
}

}  // namespace squall::lesson
