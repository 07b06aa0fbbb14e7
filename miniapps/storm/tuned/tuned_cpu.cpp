// The variant `tuned` in a build for CPUs.

#include <storm/tuned/cpu_loops.hpp>
#include <storm/tuned/variant.hpp>

namespace squall::storm {

Variant tuned_variant() { return tuned::variant_with<tuned::CpuLoops>(); }

}  // namespace squall::storm
