#pragma once

#include <squall/array/stack_array.hpp>
#include <squall/pool/device_space.hpp>
#include <squall/runtime/lifecycle.hpp>

#include <string>

namespace squall {

template <class DataType, class Space> class Array;
template <class DataType, class Space> class Array_F;

/// Stands in for an array's label when the next kernel fills the array anyway.
inline auto uninitialized(const std::string& label) {
  return Kokkos::view_alloc(Kokkos::WithoutInitializing, label);
}

namespace detail {

template <class T, int N, class Space, bool Fortran>
using ArrayOf = std::conditional_t<Fortran, Array_F<typename ViewType<T, N>::type, Space>,
                                   Array<typename ViewType<T, N>::type, Space>>;

template <class DataType> inline constexpr int rank_of = Kokkos::View<DataType>::rank;

/// How many extents are given at run time. In `float*[3]` that is the first, but not the second.
template <class DataType>
inline constexpr int dynamic_rank_of = rank_of<DataType> - static_cast<int>(std::rank_v<DataType>);

/// Whether a constructor's first argument is memory to wrap, rather than a label.
template <class Pointer, class T>
inline constexpr bool is_data_for =
    std::is_convertible_v<Pointer, T*> && !(std::is_array_v<std::remove_reference_t<Pointer>> &&
                                            std::is_same_v<std::decay_t<Pointer>, const char*>);

/// Whether two Views differ at most in an added const, and in whether the type fixes extents.
template <class To, class From>
inline constexpr bool is_same_array =
    std::is_same_v<typename To::const_value_type, typename From::const_value_type> &&
    rank_of<typename To::data_type> == rank_of<typename From::data_type> &&
    std::is_convertible_v<typename From::value_type*, typename To::value_type*> &&
    (rank_of<typename To::data_type> == 1 ||
     std::is_same_v<typename To::array_layout, typename From::array_layout>) &&
    Kokkos::SpaceAccessibility<typename To::memory_space, typename From::memory_space>::assignable;

/// Allocates the View behind an array, after checking what Kokkos would take on trust.
template <class View, int N, class... P>
View allocate_view(const AllocationRequest<P...>& request, const Shape<N>& shape) {
  using Space = typename View::memory_space;
  const std::string label = label_of(request);
  require_kokkos("array", label);
  double bytes = sizeof(typename View::value_type);
  for (const Index extent : shape.extent) {
    require(extent >= 0, "array \"", label, "\" has the negative extent ", extent);
    bytes *= static_cast<double>(extent);
  }
  for (int d = dynamic_rank_of<typename View::data_type>; d < N; ++d) {
    require(shape.extent[d] == static_cast<Index>(View::static_extent(d)), "array \"", label,
            "\" is given the extent ", shape.extent[d], ", but its type fixes ",
            View::static_extent(d));
  }
  if (bytes > 0x1p60) fail("out of memory for \"", label, "\" (", bytes_text(bytes), ")");
  const typename View::non_const_type view(on_an_instance<Space>(request),
                                           layout_of<typename View::array_layout>(shape));
  // Its first kernel may run on any instance.
  if (ExecTraits<typename Space::execution_space>::is_gpu && fills_unseen(request))
    typename Space::execution_space().fence("squall::array::zeros");
  return view;
}

template <class To, class From> struct Convert {
  To* to;
  const From* from;
  KOKKOS_FUNCTION void operator()(Index i) const { to[i] = static_cast<To>(from[i]); }
};

template <class T>
concept IndexOrColon = std::integral<T> || std::same_as<T, Kokkos::ALL_t>;

template <std::integral I> KOKKOS_FUNCTION Index index_or_zero(I index) {
  return static_cast<Index>(index);
}
KOKKOS_INLINE_FUNCTION Index index_or_zero(Kokkos::ALL_t /*colon*/) { return 0; }

/// Whether `Count` of the types, from number `First` on, are integers.
template <int First, int Count, class... I> KOKKOS_FUNCTION constexpr bool has_indices() {
  int place = 0;
  return ((++place, place <= First || place > First + Count || std::integral<I>) && ...);
}

/// The members that Array and Array_F share, written once for every rank and both styles.
/// `A` supplies shape(), get_View(), data(), label() and debug_name().
template <class A, class DataType, class Space, bool Fortran>
class ArrayMembers : public Queries<A, rank_of<DataType>, Fortran> {
  static constexpr int N = rank_of<DataType>;
  static constexpr int slowest = Fortran ? N - 1 : 0;
  static_assert(N >= 1 && N <= 8, "arrays have rank 1 to 8");
  using T = typename Kokkos::View<DataType>::value_type;
  using Value = std::remove_const_t<T>;
  using Exec = typename Space::execution_space;
  using Queries<A, N, Fortran>::self;

public:
  /// They say that this is an array on the heap, and whether its space is not the host's.
  static constexpr bool is_Array = true;
  static constexpr bool on_device = !std::is_same_v<Space, Kokkos::HostSpace>;

  /// The elements in memory order. Only code that can reach the memory may read them.
  KOKKOS_FUNCTION T* begin() const { return self().data(); }
  KOKKOS_FUNCTION T* end() const { return self().data() + self().size(); }

  /// An alias of the R fastest dimensions, at the given indices of the others.
  template <int R, IndexOrColon... I>
    requires(sizeof...(I) == N && R >= 1 && R <= N)
  KOKKOS_FUNCTION auto slice(I... indices) const {
    static_assert(has_indices<Fortran ? R : 0, N - R, I...>(),
                  "a dimension that slice drops needs an index, and not COLON");
    const Index at[]{index_or_zero(indices)...};
    const Shape<N> whole = self().shape();
    Shape<R> part;
    for (int d = 0; d < R; ++d) {
      part.lower[d] = whole.lower[Fortran ? d : N - R + d];
      part.extent[d] = whole.extent[Fortran ? d : N - R + d];
    }
    Index offset = 0;
    for (int k = 0; k < N - R; ++k) {
      const int d = Fortran ? N - 1 - k : k;
      if constexpr (check_bounds) {
        check_index(self().debug_name().get(), d + Fortran, at[d], whole.lower[d], whole.extent[d]);
      }
      offset = offset * whole.extent[d] + at[d] - whole.lower[d];
    }
    return alias(part, offset * part.size());
  }

  /// An alias of `first` to `last`, inclusive, of the slowest dimension.
  KOKKOS_FUNCTION auto subset_slowest_dimension(Index first, Index last) const {
    Shape<N> part = self().shape();
    const Index skipped = first - part.lower[slowest];
    const Index extent = AB(first, last).extent();
    if (extent > 0 && (skipped < 0 || skipped + extent > part.extent[slowest])) {
      fail_anywhere("subset_slowest_dimension was given bounds outside the array", first, last);
    }
    part.extent[slowest] = 1;
    const Index offset = extent > 0 ? skipped * part.size() : 0;
    part.lower[slowest] = Fortran ? first : 0;
    part.extent[slowest] = extent;
    return alias(part, offset);
  }

  /// The argument is a count in C style and an upper bound in Fortran style.
  KOKKOS_FUNCTION auto subset_slowest_dimension(Index end) const {
    return subset_slowest_dimension(self().shape().lower[slowest], Fortran ? end : end - 1);
  }

  /// An alias with another shape of equal size.
  template <int R> KOKKOS_FUNCTION auto reshaped(const Shape<R>& shape) const {
    if (shape.size() != self().shape().size()) {
      fail_anywhere("reshape needs equal sizes", self().shape().size(), shape.size());
    }
    return alias(shape, 0);
  }

  /// An alias of rank 1. A Fortran array takes its new lower bound.
  KOKKOS_FUNCTION auto collapse() const {
    return alias(Shape<1>{{Fortran}, {self().shape().size()}}, 0);
  }
  KOKKOS_FUNCTION auto collapse(Index lower) const
    requires Fortran
  {
    return alias(Shape<1>{{lower}, {self().shape().size()}}, 0);
  }
  template <class... Lower> KOKKOS_FUNCTION auto flatten(Lower... lower) const {
    return collapse(lower...);
  }

  /// A new array of zeros with the same label, shape and bounds.
  template <class NewSpace = Space, class U = Value> auto clone_object() const {
    return ArrayOf<U, N, NewSpace, Fortran>(Kokkos::view_alloc(self().label()), self().shape());
  }
  /// The same without the zeros, for an array that is about to be filled.
  template <class NewSpace = Space, class U = Value> auto clone_uninitialized() const {
    return ArrayOf<U, N, NewSpace, Fortran>(uninitialized(self().label()), self().shape());
  }
  /// clone_object() on the host, and on the device.
  auto createHostObject() const { return clone_object<Kokkos::HostSpace>(); }
  auto createDeviceObject() const { return clone_object<DeviceSpace>(); }

  /// A new array with the same values, on the host or on the device. It is complete on return.
  auto createHostCopy() const { return copy_in<Kokkos::HostSpace>(); }
  auto createDeviceCopy() const { return copy_in<DeviceSpace>(); }

  /// A copy in the same space with another element type.
  template <class U> auto as() const {
    auto copy = clone_uninitialized<Space, U>();
    Kokkos::parallel_for("squall::Array::as",
                         Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(0, self().size()),
                         Convert<U, Value>{copy.data(), self().data()});
    return copy;
  }

  /// Copies the values, in memory order, to an array of equal size. Complete on return.
  template <class B>
    requires squall::is_Array<B> && std::is_same_v<typename B::value_type, Value>
  void deep_copy_to(const B& destination) const {
    copy_values_to(destination);
  }

  /// The same for a View whose values lie in one piece, and in the same order.
  template <class B>
    requires(Kokkos::is_view_v<B> && !squall::is_Array<B> &&
             std::is_same_v<typename B::value_type, Value>)
  void deep_copy_to(const B& destination) const {
    using Layout = std::conditional_t<Fortran, Kokkos::LayoutLeft, Kokkos::LayoutRight>;
    static_assert(B::rank() == 1 || std::is_same_v<typename B::array_layout, Layout>,
                  "the View has another layout than the array");
    require(destination.span_is_contiguous(), "cannot copy \"", self().label(), "\" to \"",
            destination.label(), "\", which has gaps");
    copy_values_to(destination);
  }

  /// Prints the label, the bounds, and then the values in memory order, as `<<` does.
  std::ostream& print(std::ostream& stream) const {
    return Queries<A, N, Fortran>::print(stream << self().label(), createHostCopy().data());
  }

protected:
  template <class U> void fill(U value) const {
    const Exec exec;
    Kokkos::deep_copy(exec, Kokkos::View<T*, Space>(self().data(), self().size()),
                      static_cast<T>(value));
    if constexpr (!ExecTraits<Exec>::is_gpu) exec.fence("squall::Array::fill");
  }

private:
  template <class B> void copy_values_to(const B& destination) const {
    require(destination.size() == self().size(), "cannot copy \"", self().label(), "\" (",
            self().size(), " values) to \"", destination.label(), "\" (", destination.size(),
            " values)");
    Kokkos::deep_copy(
        Kokkos::View<Value*, typename B::memory_space>(destination.data(), self().size()),
        Kokkos::View<const Value*, Space>(self().data(), self().size()));
  }

  template <class NewSpace> auto copy_in() const {
    auto copy = clone_uninitialized<NewSpace>();
    deep_copy_to(copy);
    return copy;
  }

  template <int R> KOKKOS_FUNCTION auto alias(const Shape<R>& shape, Index offset) const {
    using Result = ArrayOf<T, R, Space, Fortran>;
    using View = typename Result::view_type;
    return Result(share<View>(self().get_View(), self().data() + offset,
                              layout_of<typename View::array_layout>(shape)),
                  shape, self().debug_name());
  }
};

}  // namespace detail
}  // namespace squall
