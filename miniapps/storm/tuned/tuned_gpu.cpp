// The variant `tuned` in a build for GPUs.

#include <storm/tuned/gpu_loops.hpp>
#include <storm/tuned/variant.hpp>

namespace squall::storm {

Variant tuned_variant() { return tuned::variant_with<tuned::DeviceLoops>(); }

}  // namespace squall::storm
