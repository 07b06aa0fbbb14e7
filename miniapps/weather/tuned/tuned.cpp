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

/// These shapes were the fastest of those tried on an H100.
struct GpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, TeamPass<Real, A, Viscous, 1, 64, 4, 8>,
                                  TeamPass<Real, A, Viscous, 8, 32, 4, 2>>;
};

/// A small block cannot fill a GPU, so it is spread thinner, with two cells a thread.
struct SmallGpuPasses {
  template <class Real, Axis A, bool Viscous>
  using type = std::conditional_t<A == Axis::x, TeamPass<Real, A, Viscous, 1, 128, 2, 4>,
                                  TeamPass<Real, A, Viscous, 4, 64, 2, 2>>;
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
