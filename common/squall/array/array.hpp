#pragma once

#include <squall/array/detail/array_members.hpp>

namespace squall {

/// A row-major array indexed from 0, which is also a Kokkos View. Copies share the data.
template <class DataType, class Space = DeviceSpace>
class Array : public Kokkos::View<DataType, Kokkos::LayoutRight, Space>,
              public detail::ArrayMembers<Array<DataType, Space>, DataType, Space, false> {
  static constexpr int N = detail::rank_of<DataType>;
  /// Extents that the type fixes, as in `float*[3]`, may be left out.
  template <class... E>
  static constexpr bool are_extents =
      sizeof...(E) == N || sizeof...(E) == detail::dynamic_rank_of<DataType>;

public:
  /// The View that it is.
  using view_type = Kokkos::View<DataType, Kokkos::LayoutRight, Space>;
  using typename view_type::value_type;
  using detail::ArrayMembers<Array, DataType, Space, false>::extents;

  Array() = default;

  /// Allocates, and fills with zeros.
  template <std::integral... E>
    requires are_extents<E...>
  explicit Array(const std::string& label, E... extents)
      : Array(Kokkos::view_alloc(label), extents...) {}

  /// Allocates as squall::uninitialized() or Kokkos::view_alloc() asks.
  template <class... P, std::integral... E>
    requires are_extents<E...>
  explicit Array(const detail::AllocationRequest<P...>& request, E... extents)
      : Array(request, shape_with(extents...)) {}

  template <class... P>
  Array(const detail::AllocationRequest<P...>& request, const Shape<N>& shape)
      : view_type(detail::allocate_view<view_type>(request, shape)) {
    name_.set(detail::label_of(request));
  }

  /// Wraps memory that it does not own. A string literal is always a label, never data.
  template <class Pointer, std::integral... E>
    requires(are_extents<E...> && detail::is_data_for<Pointer, value_type>)
  KOKKOS_FUNCTION explicit Array(Pointer&& data, E... extents)
      : view_type(Kokkos::view_wrap(static_cast<value_type*>(data)),
                  static_cast<std::size_t>(extents)...) {}

  /// Shares the data of a compatible View or Array, as when adding const.
  template <class... P>
    requires detail::is_same_array<view_type, Kokkos::View<P...>>
  KOKKOS_FUNCTION Array(const Kokkos::View<P...>& view) : view_type(view) {}
  template <class D>
    requires detail::is_same_array<view_type, typename Array<D, Space>::view_type>
  KOKKOS_FUNCTION Array(const Array<D, Space>& other)
      : view_type(other.get_View()), name_(other.debug_name()) {}

  KOKKOS_FUNCTION Array(const view_type& view, const Shape<N>& /*shape*/,
                        const detail::DebugName& name)
      : view_type(view), name_(name) {}

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  const Array& operator=(U value) const {
    this->fill(value);
    return *this;
  }

  /// The element at these indices, which a build with bounds checks tests.
  template <std::integral... I>
    requires(sizeof...(I) == N)
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator()(I... indices) const {
    if constexpr (detail::check_bounds) {
      detail::check_indices(name_.get(), 0, shape(), {static_cast<Index>(indices)...});
    }
    return view_type::operator()(static_cast<Index>(indices)...);
  }

  /// An alias with other extents of equal product.
  template <std::integral... E> KOKKOS_FUNCTION auto reshape(E... extents) const {
    return this->reshaped(Shape<sizeof...(E)>{{}, {static_cast<Index>(extents)...}});
  }

  /// The same data as a plain View.
  KOKKOS_FUNCTION const view_type& get_View() const { return *this; }
  /// The label for the message of a bounds check, in a form that a kernel can read.
  KOKKOS_FUNCTION const detail::DebugName& debug_name() const { return name_; }

  /// The extents, with lower bounds of 0.
  KOKKOS_FUNCTION Shape<N> shape() const {
    Shape<N> result;
    for (int d = 0; d < N; ++d) result.extent[d] = static_cast<Index>(this->extent(d));
    return result;
  }

  friend std::ostream& operator<<(std::ostream& stream, const Array& array) {
    return array.print(stream);
  }

private:
  template <class... E> static Shape<N> shape_with(E... extents) {
    Shape<N> shape{{}, {static_cast<Index>(extents)...}};
    for (int d = sizeof...(E); d < N; ++d)
      shape.extent[d] = static_cast<Index>(view_type::static_extent(d));
    return shape;
  }

  detail::DebugName name_;
};

}  // namespace squall
