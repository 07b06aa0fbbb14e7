// The variant `tuned` in a build for GPUs.

#include <weather/tuned/fused.hpp>
#include <weather/tuned/pass_tiles.hpp>

namespace squall::weather {
namespace {

template <class Real> using Large = Fused<Real, GpuPasses<>>;
template <class Real> using Small = Fused<Real, SmallGpuPasses<>>;

}  // namespace

std::unique_ptr<Stepper> make_tuned(const Setup& setup) {
  // A narrow block would leave most of a long tile empty, and might be narrower than one run.
  const Index nx = setup.block.x.own.size;
  const bool small = nx < 64 || nx * setup.block.z.own.size < 100'000;
  return small ? make_stepper<Small>(setup) : make_stepper<Large>(setup);
}

}  // namespace squall::weather
