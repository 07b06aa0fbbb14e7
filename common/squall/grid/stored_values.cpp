#include <squall/grid/stored_values.hpp>

#include <squall/array/transfer.hpp>
#include <squall/io/detail/big_endian.hpp>
#include <squall/launch/launch.hpp>

namespace squall {
namespace detail {

template <class Real, class Word> struct StoreValues {
  const double* from;
  Word* to;

  KOKKOS_FUNCTION void operator()(Index n) const {
    to[n] = big_endian(Kokkos::bit_cast<Word>(static_cast<Real>(from[n])));
  }
};

}  // namespace detail

void StoredValues::reserve(std::int64_t bytes) {
  if (bytes <= bytes_) return;
  using Pinned = Kokkos::View<char*, Kokkos::SharedHostPinnedSpace>;
  memory_.reset();
  bytes_ = 0;
  const auto view = std::make_shared<Pinned>(uninitialized("squall::grid::stored"), bytes);
  memory_ = {view, view->data()};
  bytes_ = bytes;
}

void StoredValues::put(std::int64_t offset, const DeviceValues& values, bool is_single,
                       const ExecInstance& on) {
  static const std::string label = "squall::grid::store";
  require(offset + values.count * (is_single ? 4 : 8) <= bytes_,
          "a field's source gives too many values");
  char* const to = memory_.get() + offset;
  const double* const from = values.first.get();
  if (is_single) {
    parallel_for(
        on.as<DefaultExec>(), label, values.count,
        detail::StoreValues<float, std::uint32_t>{from, reinterpret_cast<std::uint32_t*>(to)});
  } else {
    parallel_for(
        on.as<DefaultExec>(), label, values.count,
        detail::StoreValues<double, std::uint64_t>{from, reinterpret_cast<std::uint64_t*>(to)});
  }
}

void StoredValues::wait(const ExecInstance& on) {
  on.as<DefaultExec>().fence("squall::grid::store");
}

}  // namespace squall
