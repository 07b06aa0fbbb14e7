#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_columns.hpp>
#include <weather/tuned/pass_rows.hpp>
#include <weather/tuned/pass_teams.hpp>

namespace squall::weather {
namespace {

struct CpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, RowPass<Real, Viscous>, ColumnPass<Real, Viscous>>;
};

template <class Real>
using Large = Fused<Real, std::conditional_t<ExecTraits<>::is_gpu, GpuPasses, CpuPasses>>;
template <class Real>
using Small = Fused<Real, std::conditional_t<ExecTraits<>::is_gpu, SmallGpuPasses, CpuPasses>>;

}  // namespace

std::unique_ptr<Stepper> make_tuned(const Setup& setup) {
  const bool small = setup.block.x.own.size * setup.block.z.own.size < 100'000;
  return small ? make_stepper<Small>(setup) : make_stepper<Large>(setup);
}

}  // namespace squall::weather
