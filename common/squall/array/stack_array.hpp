#pragma once

#include <squall/array/detail/shape.hpp>

#include <ostream>

namespace squall {

/// The inclusive bounds of one dimension of an SArray_F.
struct Bnds {
  int l;
  int u;
};

template <class T, std::integral auto... Extents> class SArray;
template <class T, Bnds... Dimensions> class SArray_F;

namespace detail {

/// One value for each of N dimensions, indexed as the style's arrays are.
template <class T, int N, bool Fortran> struct PerDimensionOf {
  using type = SArray<T, N>;
};
template <class T, int N> struct PerDimensionOf<T, N, true> {
  using type = SArray_F<T, Bnds{1, N}>;
};
template <int N, bool Fortran>
using PerDimension = typename PerDimensionOf<Index, N, Fortran>::type;

/// The queries and printing that all four kinds of array share. `A` supplies shape().
template <class A, int N, bool Fortran> class Queries {
public:
  static constexpr bool is_cstyle = !Fortran;
  static constexpr bool is_fstyle = Fortran;

  KOKKOS_FUNCTION auto extents() const { return per_dimension(0, 1, 0); }
  KOKKOS_FUNCTION auto lbounds() const { return per_dimension(1, 0, 0); }
  KOKKOS_FUNCTION auto ubounds() const { return per_dimension(1, 1, -1); }

  /// The indices of the element that lies `offset` elements into memory.
  KOKKOS_FUNCTION auto unpack_global_index(std::size_t offset) const {
    const Shape<N> shape = self().shape();
    PerDimension<N, Fortran> indices{};
    auto rest = static_cast<Index>(offset);
    for (int k = 0; k < N; ++k) {
      const int d = Fortran ? k : N - 1 - k;
      indices.data()[d] = shape.lower[d] + rest % shape.extent[d];
      rest /= shape.extent[d];
    }
    return indices;
  }

protected:
  KOKKOS_FUNCTION const A& self() const { return static_cast<const A&>(*this); }

  /// Prints the bounds, then the values in memory order.
  template <class T> std::ostream& print(std::ostream& stream, const T* values) const {
    const Shape<N> shape = self().shape();
    for (int d = 0; d < N; ++d) {
      stream << (d == 0 ? "(" : ", ") << shape.lower[d] << ':'
             << shape.lower[d] + shape.extent[d] - 1;
    }
    stream << ")";
    for (Index i = 0; i < shape.size(); ++i) stream << ' ' << values[i];
    return stream << '\n';
  }

private:
  KOKKOS_FUNCTION auto per_dimension(Index lowers, Index extents, Index shift) const {
    const Shape<N> shape = self().shape();
    PerDimension<N, Fortran> result{};
    for (int d = 0; d < N; ++d) {
      result.data()[d] = lowers * shape.lower[d] + extents * shape.extent[d] + shift;
    }
    return result;
  }
};

template <Index... Values> using Indices = std::integer_sequence<Index, Values...>;

template <class T, std::size_t Count, bool Mutable> struct StackValues {
  T at[Count];
};
template <class T, std::size_t Count> struct StackValues<T, Count, true> {
  mutable std::remove_const_t<T> at[Count];
};

/// With `Mutable`, the elements of a const array can be written too.
template <class T, bool Fortran, class Lowers, class Extents, bool Mutable = false>
class StackArray;

template <class T, bool Fortran, Index... Lowers, Index... Extents, bool Mutable>
class StackArray<T, Fortran, Indices<Lowers...>, Indices<Extents...>, Mutable>
    : public Queries<StackArray<T, Fortran, Indices<Lowers...>, Indices<Extents...>, Mutable>,
                     sizeof...(Extents), Fortran> {
  static_assert(sizeof...(Extents) >= 1 && ((Extents >= 0) && ...));
  static constexpr std::size_t count = (Extents * ...);
  using WhenConst = std::conditional_t<Mutable, T, const T>;

public:
  using value_type = T;
  using const_value_type = const T;
  using non_const_value_type = std::remove_const_t<T>;
  static constexpr bool is_SArray = true;
  static constexpr int rank = sizeof...(Extents);
  static constexpr std::size_t num_elements = count;

  KOKKOS_FUNCTION static constexpr Shape<rank> shape() { return {{Lowers...}, {Extents...}}; }
  KOKKOS_FUNCTION static constexpr std::size_t size() { return count; }
  KOKKOS_FUNCTION static constexpr bool span_is_contiguous() { return true; }
  KOKKOS_FUNCTION static constexpr bool is_allocated() { return true; }

  /// Dimensions count from 0 in both styles, as a Kokkos View's do.
  KOKKOS_FUNCTION static constexpr std::size_t extent(int d) { return shape().extent[d]; }
  template <int D> KOKKOS_FUNCTION static constexpr std::size_t extent() { return extent(D); }

  template <std::integral... I>
    requires(sizeof...(I) == rank)
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(I... indices) {
    return values_.at[offset({static_cast<Index>(indices)...})];
  }
  template <std::integral... I>
    requires(sizeof...(I) == rank)
  KOKKOS_FORCEINLINE_FUNCTION WhenConst& operator()(I... indices) const {
    return values_.at[offset({static_cast<Index>(indices)...})];
  }

  KOKKOS_FUNCTION T* data() { return values_.at; }
  KOKKOS_FUNCTION WhenConst* data() const { return values_.at; }
  KOKKOS_FUNCTION T* begin() { return values_.at; }
  KOKKOS_FUNCTION WhenConst* begin() const { return values_.at; }
  KOKKOS_FUNCTION T* end() { return values_.at + count; }
  KOKKOS_FUNCTION WhenConst* end() const { return values_.at + count; }

  friend std::ostream& operator<<(std::ostream& stream, const StackArray& array) {
    return array.print(stream, array.values_.at);
  }

protected:
  KOKKOS_FUNCTION void fill(T value) {
    for (T& element : *this) element = value;
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION static Index offset(const Index (&indices)[rank]) {
    constexpr Shape<rank> bounds = shape();
    if constexpr (check_bounds) check_indices("[stack array]", Fortran ? 1 : 0, bounds, indices);
    Index sum = 0;
    SQUALL_UNROLL
    for (int k = 0; k < rank; ++k) {
      const int d = Fortran ? rank - 1 - k : k;
      sum = sum * bounds.extent[d] + indices[d] - bounds.lower[d];
    }
    return sum;
  }

  StackValues<T, (count > 0 ? count : 1), Mutable> values_;
};

}  // namespace detail

/// A small row-major array on the stack, indexed from 0, with value semantics.
/// Like a C array it starts uninitialised, unless it is declared with `{}`.
template <class T, std::integral auto... Extents>
class SArray : public detail::StackArray<T, false, detail::Indices<Index{0 * Extents}...>,
                                         detail::Indices<static_cast<Index>(Extents)...>> {
public:
  /// The same kind of array, with another type of element or with other extents.
  template <class U> using with_value_type = SArray<U, Extents...>;
  template <int... Others> using with_extents = SArray<std::remove_const_t<T>, Others...>;

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  KOKKOS_FUNCTION SArray& operator=(U value) {
    this->fill(static_cast<T>(value));
    return *this;
  }
};

/// A small column-major array on the stack with Fortran bounds: `SArray_F<double, Bnds{-1, 1}>`.
template <class T, Bnds... Dimensions>
class SArray_F
    : public detail::StackArray<T, true, detail::Indices<Dimensions.l...>,
                                detail::Indices<AB(Dimensions.l, Dimensions.u).extent()...>> {
public:
  /// The same kind of array, with another type of element or with other extents from 1.
  template <class U> using with_value_type = SArray_F<U, Dimensions...>;
  template <int... Others>
  using with_extents = SArray_F<std::remove_const_t<T>, Bnds{1, Others}...>;

  /// Fills every element.
  template <class U>
    requires std::is_arithmetic_v<U>
  KOKKOS_FUNCTION SArray_F& operator=(U value) {
    this->fill(static_cast<T>(value));
    return *this;
  }
};

}  // namespace squall
