#pragma once

// How values get from the device into the form that a NetCDF file stores. No Kokkos shows through.

#include <squall/array/device_span.hpp>
#include <squall/grid/field_view.hpp>

#include <functional>
#include <memory>

namespace squall {

/// Gives the values of some layers of this rank's block in row-major order, as layers_on_device()
/// does.
using DeviceSource = std::function<DeviceValues(Interval layers)>;

/// What get_layers() gives, but without its copy to the host.
DeviceValues layers_on_device(const Grid& grid, const FieldView& field, Interval layers,
                              const ExecInstance& on = {});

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
