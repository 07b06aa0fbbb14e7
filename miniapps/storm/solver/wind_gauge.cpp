#include <storm/solver/wind_gauge.hpp>

#include <storm/solver/any_state.hpp>

namespace squall::storm {

struct WindGauge::Slots {
  static constexpr int count = 64;
  Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> rates{"squall::storm::wind_rates", count};
};

WindGauge::WindGauge(const Solver& solver) : solver_(solver), slots_(std::make_unique<Slots>()) {}

WindGauge::~WindGauge() = default;

void WindGauge::measure() {
  if (queued_ == Slots::count) collect();
  const AnyState state(solver_.state());
  const Layer* const air = solver_.layers_on_device();
  const double per_dx = solver_.problem().per_spacing(along_x);
  const double per_dy = solver_.problem().per_spacing(along_y);
  const double per_dz = solver_.problem().per_spacing(along_z);
  parallel_reduce(
      solver_.instance().as<DefaultExec>(), "squall::storm::wind_rate", block_of(solver_.grid()),
      KOKKOS_LAMBDA(Index k, Index j, Index i, double& partial) {
        const double rate = (Kokkos::abs(state(rho_u, k, j, i)) * per_dx +
                             Kokkos::abs(state(rho_v, k, j, i)) * per_dy +
                             Kokkos::abs(state(rho_w, k, j, i)) * per_dz) /
                            (air[k].rho + state(rho, k, j, i));
        if (!(rate <= partial)) partial = Kokkos::isnan(rate) ? INFINITY : rate;
      },
      Kokkos::Max<double, Kokkos::SharedHostPinnedSpace>(
          Kokkos::subview(slots_->rates, queued_++)));
}

void WindGauge::collect() {
  static const std::string label = "squall::storm::wind_rates";
  if (queued_ > 0) solver_.instance().as<DefaultExec>().fence(label);
  done_.insert(done_.end(), slots_->rates.data(), slots_->rates.data() + std::exchange(queued_, 0));
}

std::vector<double> WindGauge::take() {
  collect();
  return std::exchange(done_, {});
}

}  // namespace squall::storm
