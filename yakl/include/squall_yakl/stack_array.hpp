#pragma once

#include <squall/array/stack_array.hpp>
#include <squall_yakl/bounds.hpp>

#include <limits>

namespace yakl {

using squall::Bnds;

namespace detail {

/// What turns one of Squall's stack arrays into YAKL's. Each converts to the other.
template <class Plain, class Lowers, class Extents>
class StackArray : public squall::detail::StackArray<typename Plain::value_type, Plain::is_fstyle,
                                                     Lowers, Extents, true> {
public:
  StackArray() = default;

  KOKKOS_FUNCTION StackArray(const Plain& plain) {
    for (std::size_t n = 0; n < plain.size(); ++n) this->data()[n] = plain.data()[n];
  }

  KOKKOS_FUNCTION operator Plain() const {
    Plain plain;
    for (std::size_t n = 0; n < plain.size(); ++n) plain.data()[n] = this->data()[n];
    return plain;
  }
};

template <class T, auto... Extents>
using StackArrayC = StackArray<squall::SArray<T, Extents...>,
                               squall::detail::Indices<squall::Index{0 * Extents}...>,
                               squall::detail::Indices<static_cast<squall::Index>(Extents)...>>;

template <class T, Bnds... Dimensions>
using StackArrayF =
    StackArray<squall::SArray_F<T, Dimensions...>, squall::detail::Indices<Dimensions.l...>,
               squall::detail::Indices<squall::AB(Dimensions.l, Dimensions.u).extent()...>>;

}  // namespace detail

/// As squall::SArray, but the elements of a const one can be written.
template <class T, std::integral auto... Extents>
  requires((static_cast<double>(Extents) * ...) <
           static_cast<double>(std::numeric_limits<index_t>::max()))
class SArray : public detail::StackArrayC<T, Extents...> {
  using Base = detail::StackArrayC<T, Extents...>;

public:
  /// The same kind of array, with another type of element or with other extents.
  template <class U> using with_value_type = SArray<U, Extents...>;
  template <int... Others> using with_extents = SArray<std::remove_const_t<T>, Others...>;
  using Base::Base;

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  KOKKOS_FUNCTION const SArray& operator=(U value) const {
    for (T& element : *this) element = static_cast<T>(value);
    return *this;
  }
};

/// As squall::SArray_F, but the elements of a const one can be written.
template <class T, Bnds... Dimensions>
class SArray_F : public detail::StackArrayF<T, Dimensions...> {
  using Base = detail::StackArrayF<T, Dimensions...>;

public:
  /// The same kind of array, with another type of element or with other extents from 1.
  template <class U> using with_value_type = SArray_F<U, Dimensions...>;
  template <int... Others>
  using with_extents = SArray_F<std::remove_const_t<T>, Bnds{1, Others}...>;
  using Base::Base;

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  KOKKOS_FUNCTION const SArray_F& operator=(U value) const {
    for (T& element : *this) element = static_cast<T>(value);
    return *this;
  }
};

}  // namespace yakl
