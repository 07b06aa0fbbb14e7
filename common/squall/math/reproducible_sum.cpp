#include <squall/math/reproducible_sum.hpp>

#include <squall/math/detail/sum_streams.hpp>
#include <squall/math/detail/vector_tiles.hpp>

namespace squall {

ReproducibleSum sum_of_squares(const DefaultExec& exec, const Array<const double*>& values) {
  const char* const label = "squall::sum_of_squares";
  const auto size = static_cast<Index>(values.size());
  if constexpr (ExecTraits<>::is_gpu) {
    return detail::sum_with(
        exec, label,
        detail::SumSquares<VectorTiles<true, 8>>{{size, exec.concurrency()}, values.data()});
  } else {
    return detail::sum_with(
        exec, label,
        detail::SumStreams<detail::Squares>{{values.data()}, size, exec.concurrency()});
  }
}

ReproducibleSum sum_of_squares(const Array<const double*>& values) {
  return sum_of_squares(DefaultExec(), values);
}

ReproducibleSum sum_of_products(const DefaultExec& exec, const Array<const double*>& a,
                                const Array<const double*>& b) {
  require(a.size() == b.size(), "a dot product needs two arrays of one size, not ", a.size(),
          " and ", b.size());
  const char* const label = "squall::sum_of_products";
  const auto size = static_cast<Index>(a.size());
  if constexpr (ExecTraits<>::is_gpu) {
    return detail::sum_with(
        exec, label,
        detail::SumProducts<VectorTiles<true, 4>>{{size, exec.concurrency()}, a.data(), b.data()});
  } else {
    return detail::sum_with(
        exec, label,
        detail::SumStreams<detail::Products>{{a.data(), b.data()}, size, exec.concurrency()});
  }
}

ReproducibleSum sum_of_products(const Array<const double*>& a, const Array<const double*>& b) {
  return sum_of_products(DefaultExec(), a, b);
}

}  // namespace squall
