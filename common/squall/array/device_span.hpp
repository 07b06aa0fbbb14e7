#pragma once

// Carries values in the device's memory through code that lacks Kokkos.

#include <squall/runtime/exec_instance.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace squall {

/// Values that lie together in the device's memory. They may be those of a kernel that is queued.
template <class T> struct DeviceSpan {
  std::shared_ptr<const T> first{};
  std::int64_t count = 0;

  /// Keeps an Array alive.
  template <class Array> static DeviceSpan of(const Array& array) {
    return {{std::make_shared<Array>(array), array.data()},
            static_cast<std::int64_t>(array.size())};
  }
  /// The first value, for a kernel.
  const T* data() const { return first.get(); }
};

/// The usual kind.
using DeviceValues = DeviceSpan<double>;

/// A copy on the host, of doubles or of 64-bit integers.
template <class T> std::vector<T> to_host(const DeviceSpan<T>& values, const ExecInstance& on = {});
/// A copy on the device.
DeviceValues from_host(const std::vector<double>& values);

}  // namespace squall
