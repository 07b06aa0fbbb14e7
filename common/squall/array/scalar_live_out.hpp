#pragma once

#include <squall/array/array.hpp>

namespace squall {

/// One value on the device, which a kernel writes and the host reads afterwards.
template <class T> class ScalarLiveOut {
public:
  /// Allocates the value, which is zero unless one is given.
  ScalarLiveOut() : value_("squall::ScalarLiveOut", 1) {}
  explicit ScalarLiveOut(T value) : ScalarLiveOut() { hostWrite(value); }

  /// In a kernel: stores a value. A scalar fills a stack array.
  template <class U>
    requires(std::is_arithmetic_v<U> || std::is_same_v<U, T>)
  KOKKOS_FUNCTION const ScalarLiveOut& operator=(U value) const {
    if constexpr (is_SArray<T>) {
      value_(0) = value;
    } else {
      value_(0) = static_cast<T>(value);
    }
    return *this;
  }

  /// In a kernel: the value itself.
  KOKKOS_FUNCTION T& operator()() const { return value_(0); }
  KOKKOS_FUNCTION T get() const { return value_(0); }

  /// Waits for the kernels before it.
  T hostRead() const {
    T value{};
    value_.deep_copy_to(Array<T*, Kokkos::HostSpace>(&value, 1));
    return value;
  }

  /// On the host: stores a value for the kernels after it.
  void hostWrite(T value) const { Array<T*, Kokkos::HostSpace>(&value, 1).deep_copy_to(value_); }

private:
  Array<T*> value_;
};

}  // namespace squall
