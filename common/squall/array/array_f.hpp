#pragma once

#include <squall/array/detail/array_members.hpp>

namespace squall {
namespace detail {

template <class... Bounds> KOKKOS_FUNCTION Shape<sizeof...(Bounds)> shape_of(Bounds... bounds) {
  return {{bounds.lower...}, {bounds.extent()...}};
}

// A braced bound cannot be deduced, so the functions that take bounds have plain AB parameters,
// repeated once for each member of an index sequence.

template <class A, class Dimensions> struct ReshapeTo;
template <class A, std::size_t... D> struct ReshapeTo<A, std::index_sequence<D...>> {
  /// An alias with other bounds and the same size.
  KOKKOS_FUNCTION auto reshape(Repeat<AB, D>... bounds) const {
    return static_cast<const A&>(*this).reshaped(shape_of(bounds...));
  }
};

template <class A, class... Ranks> struct ReshapeToAny : ReshapeTo<A, Ranks>... {
  using ReshapeTo<A, Ranks>::reshape...;
};
template <class A, std::size_t... R> auto reshapes(std::index_sequence<R...>) {
  return ReshapeToAny<A, std::make_index_sequence<R + 1>...>{};
}

/// The data, the bounds and the constructors of an Array_F.
template <class DataType, class Space, class Dimensions> class FortranStorage;

template <class DataType, class Space, std::size_t... D>
class FortranStorage<DataType, Space, std::index_sequence<D...>> {
  static constexpr int N = sizeof...(D);

public:
  using view_type = Kokkos::View<DataType, Kokkos::LayoutLeft, Space>;
  using value_type = typename view_type::value_type;
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using memory_space = Space;
  using execution_space = typename Space::execution_space;
  using AB = squall::AB;

  FortranStorage() = default;

  /// Allocates, and fills with zeros.
  explicit FortranStorage(const std::string& label, Repeat<AB, D>... bounds)
      : FortranStorage(Kokkos::view_alloc(label), shape_of(bounds...)) {}

  /// Allocates as squall::uninitialized() or Kokkos::view_alloc() asks.
  template <class... P>
  explicit FortranStorage(const AllocationRequest<P...>& request, Repeat<AB, D>... bounds)
      : FortranStorage(request, shape_of(bounds...)) {}

  template <class... P>
  FortranStorage(const AllocationRequest<P...>& request, const Shape<N>& shape)
      : view_(allocate_view<view_type>(request, shape)), lower_{shape.lower[D]...} {
    name_.set(label_of(request));
  }

  /// Wraps memory that it does not own.
  template <class Pointer>
    requires is_data_for<Pointer, value_type>
  KOKKOS_FUNCTION explicit FortranStorage(Pointer&& data, Repeat<AB, D>... bounds)
      : view_(Kokkos::view_wrap(static_cast<value_type*>(data)),
              static_cast<std::size_t>(bounds.extent())...),
        lower_{bounds.lower...} {}

  KOKKOS_FUNCTION FortranStorage(const view_type& view, const Shape<N>& shape,
                                 const DebugName& name)
      : view_(view), lower_{shape.lower[D]...}, name_(name) {}

  template <std::integral... I>
    requires(sizeof...(I) == N)
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator()(I... indices) const {
    if constexpr (check_bounds)
      check_indices(name_.get(), 1, shape(), {static_cast<Index>(indices)...});
    return view_((static_cast<Index>(indices) - lower_[D])...);
  }

  /// The same data, indexed from 0. This is the only way from an Array_F to a View.
  KOKKOS_FUNCTION const view_type& get_View() const { return view_; }

  KOKKOS_FUNCTION Shape<N> shape() const {
    return {{lower_[D]...}, {static_cast<Index>(view_.extent(D))...}};
  }
  KOKKOS_FUNCTION static constexpr std::size_t rank() { return N; }
  KOKKOS_FUNCTION value_type* data() const { return view_.data(); }
  KOKKOS_FUNCTION std::size_t size() const { return view_.size(); }
  KOKKOS_FUNCTION std::size_t span() const { return view_.size(); }
  /// Dimensions count from 0 here, as a Kokkos View's do.
  KOKKOS_FUNCTION std::size_t extent(int d) const { return view_.extent(d); }
  KOKKOS_FUNCTION int extent_int(int d) const { return view_.extent_int(d); }
  KOKKOS_FUNCTION std::size_t stride(int d) const { return view_.stride(d); }
  KOKKOS_FUNCTION bool is_allocated() const { return view_.is_allocated(); }
  KOKKOS_FUNCTION static constexpr bool span_is_contiguous() { return true; }
  KOKKOS_FUNCTION const DebugName& debug_name() const { return name_; }
  std::string label() const { return view_.label(); }
  int use_count() const { return view_.use_count(); }

private:
  view_type view_;
  Index lower_[N]{Repeat<Index, D>{1}...};
  DebugName name_;
};

}  // namespace detail

/// A column-major array with Fortran bounds: `Array_F<double**> a("a", {0, nx + 1}, nz)`.
/// Copies share the data.
template <class DataType, class Space = DeviceSpace>
class Array_F
    : public detail::FortranStorage<DataType, Space,
                                    std::make_index_sequence<detail::rank_of<DataType>>>,
      public detail::ArrayMembers<Array_F<DataType, Space>, DataType, Space, true>,
      public decltype(detail::reshapes<Array_F<DataType, Space>>(std::make_index_sequence<8>{})) {
  using Storage =
      detail::FortranStorage<DataType, Space, std::make_index_sequence<detail::rank_of<DataType>>>;

public:
  using Storage::Storage;
  Array_F() = default;

  /// Adds const to the elements.
  template <class D>
    requires detail::is_same_array<typename Storage::view_type,
                                   typename Array_F<D, Space>::view_type>
  KOKKOS_FUNCTION Array_F(const Array_F<D, Space>& other)
      : Storage(other.get_View(), other.shape(), other.debug_name()) {}

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  const Array_F& operator=(U value) const {
    this->fill(value);
    return *this;
  }

  friend std::ostream& operator<<(std::ostream& stream, const Array_F& array) {
    return array.print(stream);
  }
};

}  // namespace squall
