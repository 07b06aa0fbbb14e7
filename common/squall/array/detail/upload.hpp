#pragma once

#include <squall/array/array.hpp>

#include <vector>

namespace squall {

namespace detail {
void upload_bytes(const DefaultExec& exec, void* to, const void* from, std::size_t bytes);
}

/// The values of a vector, where kernels can read them. A GPU gets a copy, which several threads
/// send if it is large. A CPU reads the vector itself, which must therefore outlive the result.
template <class T>
Array<const T*> readable_on_device(const DefaultExec& exec, const std::string& label,
                                   const std::vector<T>& values) {
  if constexpr (ExecTraits<>::is_gpu) {
    const Array<T*> copy(uninitialized(label), values.size());
    detail::upload_bytes(exec, copy.data(), values.data(), values.size() * sizeof(T));
    return copy;
  } else {
    return Array<const T*>(values.data(), values.size());
  }
}

}  // namespace squall
