// The variant `tuned` in a build for CPUs. No device compiler sees this file or its vector types.

#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_columns.hpp>
#include <weather/tuned/pass_rows.hpp>

namespace squall::weather {
namespace {

struct CpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, RowPass<Real, Viscous>, ColumnPass<Real, Viscous>>;
};

template <class Real> using OnCpu = Fused<Real, CpuPasses>;

}  // namespace

std::unique_ptr<Stepper> make_tuned(const Setup& setup) { return make_stepper<OnCpu>(setup); }

}  // namespace squall::weather
