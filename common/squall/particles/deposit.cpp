#include <squall/particles/deposit.hpp>

namespace squall {

Deposit::Deposit(const ParticleSet& set)
    : set_(set), sums_("squall::particles::sums", set.store().cells.count()) {
  Kokkos::fence("squall::particles::sums");  // Its kernels may run on any instance.
}

DeviceValues Deposit::layers(Interval layers) const {
  const Index layer = std::ssize(sums_) / set_.grid().own(0).size;
  const Array<double*> values(uninitialized("squall::particles::layers"), layers.size * layer);
  const std::int64_t* const sums = sums_.data() + layers.first * layer;
  parallel_for(
      set_.store().exec, "squall::particles::layers", values.size(),
      KOKKOS_LAMBDA(Index n) { values(n) = static_cast<double>(sums[n]); });
  return DeviceValues::of(values);
}

std::int64_t Deposit::total() const {
  const std::int64_t* const sums = sums_.data();
  std::int64_t sum = 0;
  parallel_reduce(
      set_.store().exec, "squall::particles::total", sums_.size(),
      KOKKOS_LAMBDA(Index n, std::int64_t& partial) { partial += sums[n]; }, sum);
  return set_.grid().comm().sum(sum);
}

}  // namespace squall
