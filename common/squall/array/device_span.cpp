#include <squall/array/device_span.hpp>

#include <squall/array/transfer.hpp>

namespace squall {

template <class T> std::vector<T> to_host(const DeviceSpan<T>& values, const ExecInstance& on) {
  std::vector<T> copy(values.count);
  const auto exec = on.as<DefaultExec>();
  Kokkos::deep_copy(exec, Kokkos::View<T*, Kokkos::HostSpace>(copy.data(), copy.size()),
                    Kokkos::View<const T*, DefaultExec::memory_space>(values.data(), copy.size()));
  exec.fence("squall::to_host");
  return copy;
}

template std::vector<double> to_host(const DeviceValues&, const ExecInstance&);
template std::vector<std::int64_t> to_host(const DeviceSpan<std::int64_t>&, const ExecInstance&);

DeviceValues from_host(const std::vector<double>& values) {
  return DeviceValues::of(to_device("squall::from_host", values));
}

}  // namespace squall
