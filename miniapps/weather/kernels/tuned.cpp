#include <weather/kernels/fused.hpp>
#include <weather/kernels/pass_columns.hpp>
#include <weather/kernels/pass_rows.hpp>
#include <weather/kernels/pass_teams.hpp>

namespace squall::weather {
namespace {

struct CpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, RowPass<Real, Viscous>, ColumnPass<Real, Viscous>>;
};

/// These shapes were the fastest of those tried on an H100.
struct GpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, TeamPass<Real, A, Viscous, 1, 128, 4, 4>, TeamPass<Real, A, Viscous, 8, 32, 4, 2>>;
};

template <class Real> using Tuned = Fused<Real, std::conditional_t<ExecTraits<>::is_gpu, GpuPasses, CpuPasses>>;

}  // namespace

std::unique_ptr<Stepper> make_tuned(const Setup& setup) { return make_stepper<Tuned>(setup); }

}  // namespace squall::weather
