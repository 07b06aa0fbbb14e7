#pragma once

// Plain loops over one index, which compile faster than the launcher's nests.

#include <squall/array/transfer.hpp>

namespace squall::sparse {

using EachPolicy = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;

/// Queues `body(n)` for each n below `count`.
template <class Body>
void each(const DefaultExec& exec, const std::string& label, Index count, const Body& body) {
  if (count > 0) Kokkos::parallel_for(label, EachPolicy(exec, 0, count), body);
}

template <class Body> void each(const std::string& label, Index count, const Body& body) {
  each(DefaultExec(), label, count, body);
}

template <class Size, class Visit> struct RunningTotal {
  Size size;
  Visit visit;

  KOKKOS_FUNCTION void operator()(Index n, Index& before, bool is_final) const {
    const Index own = size(n);
    if (is_final) visit(n, before);
    before += own;
  }
};

/// Calls `visit(n, before)` with the sum of `size(m)` over all m below n. Returns the whole sum.
template <class Size, class Visit>
Index each_with_sum(const std::string& label, Index count, const Size& size, const Visit& visit) {
  Index total = 0;
  Kokkos::parallel_scan(label, EachPolicy(0, count), RunningTotal<Size, Visit>{size, visit}, total);
  return total;
}

/// to[n] = from[indices[n]]
template <class T> struct Gather {
  T* to;
  const T* from;
  const int* indices;
  KOKKOS_FUNCTION void operator()(Index n) const { to[n] = from[indices[n]]; }
};

/// Some entries of an array on the device.
inline std::vector<int> entries_at(const Array<const int*>& array,
                                   const std::vector<int>& indices) {
  const Array<int*> entries = to_device("squall::sparse::entries", indices);
  each("squall::sparse::entries_at", std::ssize(indices),
       Gather<int>{entries.data(), array.data(), entries.data()});
  return to_vector(entries);
}

}  // namespace squall::sparse
