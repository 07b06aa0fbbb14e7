// Stands in for AMD's SMI library, with one GPU at 0001:c3:00.0.

#include <cstdint>

namespace {

int the_gpu = 0;

struct Address {
  std::uint64_t function : 3;
  std::uint64_t device : 5;
  std::uint64_t bus : 8;
  std::uint64_t domain : 48;
};

}  // namespace

extern "C" {

int amdsmi_init(std::uint64_t kinds) { return kinds == 2 ? 0 : 1; }
int amdsmi_shut_down() { return 0; }

int amdsmi_get_processor_handle_from_bdf(Address at, void** gpu) {
  *gpu = &the_gpu;
  return at.domain == 1 && at.bus == 0xc3 && at.device == 0 && at.function == 0 ? 0 : 31;
}

int amdsmi_get_energy_count(void* gpu, std::uint64_t* count, float* microjoules_each,
                            std::uint64_t* time) {
  *count = 8'000'000'000;
  *microjoules_each = 15.25F;
  *time = 1;
  return gpu == &the_gpu ? 0 : 1;
}
}
