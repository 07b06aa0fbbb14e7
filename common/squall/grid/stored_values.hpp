#pragma once

// How values get from the device into the form that a NetCDF file stores. No Kokkos shows through.

#include <squall/grid/field_view.hpp>

#include <functional>
#include <memory>

namespace squall {

/// Doubles in the device's memory, in row-major order. They may be those of a kernel that is queued.
struct DeviceValues {
  std::shared_ptr<const double> first;
  std::int64_t count;

  /// Keeps an Array of doubles alive.
  template <class Array> static DeviceValues of(const Array& array) {
    return {{std::make_shared<Array>(array), array.data()}, static_cast<std::int64_t>(array.size())};
  }
};

/// Gives the values of some layers of this rank's block, as layers_on_device() does.
using DeviceSource = std::function<DeviceValues(Interval layers)>;

/// What get_layers() gives, but without its copy to the host.
DeviceValues layers_on_device(const Grid& grid, const FieldView& field, Interval layers,
                              const ExecInstance& on = {});

/// Copies to the host, and from it.
std::vector<double> to_host(const DeviceValues& values, const ExecInstance& on = {});
DeviceValues from_host(const std::vector<double>& values);

/// Host memory that the device can write, for values as a file stores them.
class StoredValues {
public:
  /// Makes sure of room for so many bytes. What it holds may be lost.
  void reserve(std::int64_t bytes);
  /// The first of them.
  const char* data() const { return memory_.get(); }

  /// Queues a kernel that stores the values from the byte `offset` on, which is a multiple of 8.
  /// They become big-endian, and with `is_single` floats.
  void put(std::int64_t offset, const DeviceValues& values, bool is_single, const ExecInstance& on);
  /// Waits for those kernels.
  static void wait(const ExecInstance& on);

private:
  std::shared_ptr<char> memory_;
  std::int64_t bytes_ = 0;
};

}  // namespace squall
