#pragma once

// Collects the processes that act together, and keeps each class from losing more than it holds.

#include <storm/microphysics/ice/processes.hpp>

namespace squall::storm::ice {

/// One set of budgets serves cold and warm air, since an amount is 0 where it does not apply.
template <class Real> class Budgets {
public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Budgets(const Cell<Real>& c)
      : little_rain_(c.q[rain] < Real{1e-4} ? 1 : 0),
        little_of_both_(c.q[snow] < Real{1e-4} ? little_rain_ : 0) {
    const Air<Real> air(c.T, c.p, c.rho);
    const Population<Real> all(c.q, c.rho, air.supercooling);
    heat_of_deposit_ = air.supercooling < 0 ? c.L : Real{ls};
    collect_water(c, all, air.supercooling);
    collect_ice(c, all, air.supercooling);
    exchange_vapour(c, all, air);
  }

  /// A class that would lose more than it holds scales down every amount in its budget.
  KOKKOS_FORCEINLINE_FUNCTION void limit(const Water<Real>& q) {
    scale(q[cloud], of_cloud(), coalescence_, sweep_r_, rime_, shed_);
    scale(q[cloud_ice], of_ice(), nucleation_, grow_i_, aggregation_, catch_r_, catch_s_, catch_g_);
    scale(q[rain], of_rain(), coalescence_, sweep_r_, grow_r_, contact_, hit_rs_, hit_rg_);
    scale(q[snow], of_snow(), grow_s_, aggregation_, rime_, catch_s_, conversion_, contact_,
          catch_r_, hit_rs_, hit_sr_, thaw_s_);
    scale(q[graupel], of_graupel(), grow_g_, thaw_g_);  // Cold graupel cannot run out.
  }

  KOKKOS_FORCEINLINE_FUNCTION void apply(Cell<Real>& c) const {
    const Real deposit = nucleation_ + grow_i_ + grow_s_ + grow_g_;
    const Real frozen = 2 * rime_ + contact_ + hit_rs_ + hit_rg_ - thaw_s_ - thaw_g_;
    const Water<Real> changes{-grow_r_ - deposit, of_cloud(), of_rain(),
                              of_ice(),           of_snow(),  of_graupel()};
    SQUALL_UNROLL
    for (int x = 0; x < classes; ++x) c.q[x] = greater(c.q[x] + changes[x], 0);
    c.T += (c.L * grow_r_ + heat_of_deposit_ * deposit + (Real{ls} - c.L) * frozen) * c.per_cm;
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION void collect_water(const Cell<Real>& c, const Population<Real>& all,
                                                 Real supercooling) {
    const bool is_warm = supercooling < 0;
    const Real closing = Kokkos::abs(all.r.speed() - all.common_speed());
    const Real swept = all.mean_of(sweep(c, all.s), sweep(c, all.g));
    const Real rain_on_snow = hit(c, all.r, all.s, closing);
    const Real rain_on_graupel = hit(c, all.r, all.g, closing);
    coalescence_ = coalescence(c);
    sweep_r_ = sweep(c, all.r);
    rime_ = only_if(!is_warm, swept);
    shed_ = only_if(is_warm, swept);
    hit_rs_ = only_if(!is_warm, rain_on_snow);
    hit_rg_ = only_if(!is_warm, rain_on_graupel);
    hit_sr_ = only_if(supercooling > 0, hit(c, all.s, all.r, closing));
    thaw_s_ = thaw(c.q[snow], supercooling, swept + rain_on_snow);
    thaw_g_ = thaw(c.q[graupel], supercooling, swept + rain_on_graupel);
  }

  KOKKOS_FORCEINLINE_FUNCTION void collect_ice(const Cell<Real>& c, const Population<Real>& all,
                                               Real supercooling) {
    const bool is_cold = supercooling > 0;
    const Real sticking = exp_of(Real{-0.07} * supercooling);
    const Real to_rain = efficiency(all.r.present(), all.i.present());
    catch_r_ = only_if(is_cold, catching(c, all.i, all.r, all.r.speed(), to_rain));
    catch_s_ = only_if(is_cold, catching(c, all.i, all.s, all.common_speed(), sticking));
    catch_g_ = only_if(is_cold, catching(c, all.i, all.g, all.common_speed(), sticking));
    contact_ = only_if(is_cold, contact(c, all));
    aggregation_ = only_if(is_cold, aggregation(c));
    conversion_ = only_if(is_cold, conversion(c, supercooling));
  }

  KOKKOS_FORCEINLINE_FUNCTION void exchange_vapour(const Cell<Real>& c, const Population<Real>& all,
                                                   const Air<Real>& air) {
    const bool is_cold = air.supercooling > 0;
    const bool is_warm = air.supercooling < 0;
    const Real over_water = c.dt * air.drive(c.q[vapour], c.sw, c.L);
    const Real over_ice = c.dt * air.drive(c.q[vapour], c.si, Real{ls});
    grow_r_ = growth_of_rain(c, all.r.surface(air) * over_water);
    Deposition<Real> deposition(c, grow_r_);
    const auto growth = [&](Real q, Real surface) {
      return only_if(is_cold, deposition.growth(q, surface * over_ice)) +
             only_if(is_warm, growth_when_wet(q, surface * over_water));
    };
    grow_i_ = only_if(is_cold, deposition.growth(c.q[cloud_ice], all.i.surface() * over_ice));
    grow_s_ = growth(c.q[snow], all.s.surface(air));
    grow_g_ = growth(c.q[graupel], all.g.surface(air));
    nucleation_ = only_if(is_cold, deposition.nucleation(c, air.supercooling));
  }

  // The change of each class. The rime counts twice, since snow and graupel each collect it.

  KOKKOS_FORCEINLINE_FUNCTION Real of_cloud() const {
    return -coalescence_ - sweep_r_ - 2 * (rime_ + shed_);
  }
  KOKKOS_FORCEINLINE_FUNCTION Real of_ice() const {
    return nucleation_ + grow_i_ - aggregation_ - catch_r_ - catch_s_ - catch_g_;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real of_rain() const {
    return coalescence_ + sweep_r_ + grow_r_ - contact_ - hit_rs_ - hit_rg_ + 2 * shed_ + thaw_s_ +
           thaw_g_;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real of_snow() const {
    return grow_s_ + aggregation_ + rime_ + catch_s_ - conversion_ - thaw_s_ +
           little_rain_ * (contact_ + catch_r_) + little_of_both_ * hit_rs_ -
           (1 - little_of_both_) * hit_sr_;
  }
  KOKKOS_FORCEINLINE_FUNCTION Real of_graupel() const {
    return grow_g_ + conversion_ + rime_ + catch_g_ + hit_rg_ - thaw_g_ +
           (1 - little_rain_) * (contact_ + catch_r_) + (1 - little_of_both_) * (hit_rs_ + hit_sr_);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Real only_if(bool applies, Real amount) {
    return applies ? amount : 0;
  }

  template <class... Amounts>
  KOKKOS_FORCEINLINE_FUNCTION static void scale(Real held, Real change, Amounts&... amounts) {
    const Real factor = -change > held ? held / -change : 1;
    ((amounts *= factor), ...);
  }

  // These two are 1 or 0, and decide whether collisions make snow or graupel.
  Real little_rain_;
  Real little_of_both_;
  Real heat_of_deposit_;
  Real coalescence_, aggregation_, conversion_, nucleation_, contact_;
  Real sweep_r_, rime_, shed_;  // The last is the rime of warm air, which drips off as rain.
  Real hit_rs_, hit_rg_, hit_sr_;
  Real catch_r_, catch_s_, catch_g_;
  Real grow_r_, grow_i_, grow_s_, grow_g_;
  Real thaw_s_, thaw_g_;
};

}  // namespace squall::storm::ice
