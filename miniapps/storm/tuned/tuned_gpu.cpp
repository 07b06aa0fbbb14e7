// The variant `tuned` in a build for GPUs.

#include <storm/tuned/gpu_loops.hpp>
#include <storm/tuned/stepper.hpp>

namespace squall::storm {

Variant tuned_variant() { return tuned::variant_with<tuned::GpuLoops<double>>(); }

}  // namespace squall::storm
