// The variant `tuned` in a build for CPUs.

#include <storm/tuned/cpu_loops.hpp>
#include <storm/tuned/stepper.hpp>

namespace squall::storm {

Variant tuned_variant() { return tuned::variant_with<tuned::CpuLoops<double>>(); }

}  // namespace squall::storm
