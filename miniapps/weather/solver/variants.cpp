#include <weather/solver/variants.hpp>

namespace squall::weather {

std::unique_ptr<Stepper> make_reference(const Setup&);  // reference/stepper.cpp
std::unique_ptr<Stepper> make_staged(const Setup&);     // tuned/staged.cpp
std::unique_ptr<Stepper> make_tuned(const Setup&);      // tuned/tuned_cpu.cpp or tuned_gpu.cpp

const std::vector<Variant>& variants() {
  static const std::vector<Variant> table{
      {"reference", "flux, tendency and update kernels, with plain pow", 4, false, wide_reach,
       make_reference},
      {"staged", "one kernel a stage", 3, true, wide_reach, make_staged},
      {"tuned", "fused sweeps: vector loops on a CPU, tiles and lane exchanges on a GPU", 2, true,
       stage_reach, make_tuned}};
  return table;
}

}  // namespace squall::weather
