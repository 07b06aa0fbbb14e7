#pragma once

#include <squall/runtime/error.hpp>
#include <squall/runtime/traits.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

namespace squall {

/// The type of bounds, extents and offsets. It is 64 bits wide.
using Index = std::int64_t;

/// Stands for a whole dimension, in slice() and in Kokkos::subview.
inline constexpr Kokkos::ALL_t COLON{};

/// `ViewType<float, 3>::type` is `float***`.
template <class T, int N> struct ViewType {
  /// T with N stars.
  using type = typename ViewType<T*, N - 1>::type;
};
/// This ends the recursion.
template <class T> struct ViewType<T, 0> {
  /// T itself.
  using type = T;
};

/// True for Array and Array_F.
template <class A>
inline constexpr bool is_Array = requires { requires std::remove_cvref_t<A>::is_Array; };

/// True for SArray and SArray_F.
template <class A>
inline constexpr bool is_SArray = requires { requires std::remove_cvref_t<A>::is_SArray; };

/// True for an array of that style: row-major from 0, or column-major with bounds.
template <class A>
inline constexpr bool is_cstyle = requires { requires std::remove_cvref_t<A>::is_cstyle; };
template <class A>
inline constexpr bool is_fstyle = requires { requires std::remove_cvref_t<A>::is_fstyle; };
/// True for an Array or an Array_F in any space but the host's.
template <class A>
inline constexpr bool on_device = requires { requires std::remove_cvref_t<A>::on_device; };

/// The inclusive bounds of one Fortran dimension: `n` is 1 to n. An inverted range is empty.
struct AB {
  Index lower = 1;
  Index upper = 0;

  AB() = default;
  /// From 1 to `count`, or from `first` to `last`.
  KOKKOS_FUNCTION constexpr AB(std::integral auto count) : upper(static_cast<Index>(count)) {}
  KOKKOS_FUNCTION constexpr AB(std::integral auto first, std::integral auto last)
      : lower(static_cast<Index>(first)), upper(static_cast<Index>(last)) {}

  /// The number of indices.
  KOKKOS_FUNCTION constexpr Index extent() const { return upper < lower ? 0 : upper - lower + 1; }
};

/// The lower bounds and extents of an array, in the order of its indices.
template <int N> struct Shape {
  Index lower[N]{};
  Index extent[N]{};

  /// The number of elements.
  KOKKOS_FUNCTION constexpr Index size() const {
    Index product = 1;
    for (int d = 0; d < N; ++d) product *= extent[d];
    return product;
  }
};

namespace detail {

/// Repeats T once for each member of a pack.
template <class T, std::size_t> using Repeat = T;

/// Fails on the host with an Error, and in a kernel by aborting.
KOKKOS_INLINE_FUNCTION void fail_anywhere(const char* message, Index first, Index second) {
  KOKKOS_IF_ON_HOST((fail(message, ": ", first, " and ", second);))
  KOKKOS_IF_ON_DEVICE((Kokkos::printf("%s: %lld and %lld\n", message, static_cast<long long>(first),
                                      static_cast<long long>(second));
                       Kokkos::abort(message);))
}

/// Aborts, naming the array, the index and the range, unless `index` is within bounds.
KOKKOS_INLINE_FUNCTION void check_index(const char* name, int dimension, Index index, Index lower,
                                        Index extent) {
  if (index >= lower && index - lower < extent) return;
  KOKKOS_IF_ON_HOST(
      (Kokkos::abort(text("array \"", name, "\": index ", index, " of dimension ", dimension,
                          " is outside ", lower, " to ", lower + extent - 1, "\n")
                         .c_str());))
  KOKKOS_IF_ON_DEVICE(
      (Kokkos::printf("array \"%s\": index %lld of dimension %d is outside %lld to %lld\n", name,
                      static_cast<long long>(index), dimension, static_cast<long long>(lower),
                      static_cast<long long>(lower + extent - 1));
       Kokkos::abort("index out of bounds");))
}

/// Whether indices are checked. The debug preset defines SQUALL_BOUNDS_CHECK.
#ifdef SQUALL_BOUNDS_CHECK
inline constexpr bool check_bounds = true;
#else
inline constexpr bool check_bounds = false;
#endif

template <int N>
KOKKOS_FUNCTION constexpr void check_indices(const char* name, int first_dimension,
                                             const Shape<N>& shape, const Index (&indices)[N]) {
  for (int d = 0; d < N; ++d) {
    check_index(name, first_dimension + d, indices[d], shape.lower[d], shape.extent[d]);
  }
}

template <class Layout, int N> KOKKOS_FUNCTION Layout layout_of(const Shape<N>& shape) {
  Layout layout;
  for (int d = 0; d < N; ++d) layout.dimension[d] = static_cast<std::size_t>(shape.extent[d]);
  return layout;
}

/// The start of an array's label, kept where a kernel can read it when bounds are checked.
struct DebugName {
#ifdef SQUALL_BOUNDS_CHECK
  char letters[48] = "[unlabelled]";
  void set(const std::string& label) { letters[label.copy(letters, sizeof letters - 1)] = '\0'; }
  KOKKOS_FUNCTION const char* get() const { return letters; }
#else
  void set(const std::string& /*label*/) {}
  KOKKOS_FUNCTION const char* get() const { return "[unlabelled]"; }
#endif
};

}  // namespace detail
}  // namespace squall
