// Stands in for NVIDIA's library, with a usual GPU, one whose ECC is off, and one under MIG. It has
// the functions of an older driver, which knows the throttle reasons by their old name and cannot
// report its power limit.

#include <cstring>
#include <string_view>
#include <vector>

namespace {

int the_gpu = 0;
int without_ecc = 0;
int divided = 0;
constexpr int not_supported = 3;

template <class T> int answer(const void* device, T* place, T value) {
  *place = value;
  return device == &the_gpu || device == &without_ecc || device == &divided ? 0 : 2;
}

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }
int nvmlShutdown() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** device) {
  const std::string_view id = bus_id;
  *device = id == "0000:4A:00.0"   ? &the_gpu
            : id == "0000:4B:00.0" ? &without_ecc
            : id == "0000:4C:00.0" ? &divided
                                   : nullptr;
  return *device != nullptr ? 0 : 6;
}

int nvmlDeviceGetCount_v2(unsigned* count) { return answer(&the_gpu, count, 3U); }

int nvmlSystemGetDriverVersion(char* version, unsigned room) {
  std::strncpy(version, "535.104.05", room);
  return 0;
}

int nvmlDeviceGetVbiosVersion(void* /*device*/, char* version, unsigned room) {
  std::strncpy(version, "96.00.74.00.01", room);
  return 0;
}

int nvmlDeviceGetEccMode(void* device, int* current, int* pending) {
  *pending = 1;
  return answer(device, current, device == &without_ecc ? 0 : 1);
}

int nvmlDeviceGetTotalEccErrors(void* device, int uncorrected, int lifetime,
                                unsigned long long* count) {
  return answer(device, count, lifetime == 1 ? 99 : uncorrected == 1 ? 2 : 5'000'000'000ULL);
}

int nvmlDeviceGetRemappedRows(void* device, unsigned* corrected, unsigned* uncorrected,
                              unsigned* pending, unsigned* failed) {
  if (device == &divided) return not_supported;
  *corrected = 3;
  *uncorrected = 4;
  *pending = 1;
  return answer(device, failed, 0U);
}

int nvmlDeviceGetCurrPcieLinkGeneration(void* device, unsigned* n) { return answer(device, n, 4U); }
int nvmlDeviceGetMaxPcieLinkGeneration(void* device, unsigned* n) { return answer(device, n, 5U); }
int nvmlDeviceGetCurrPcieLinkWidth(void* device, unsigned* n) { return answer(device, n, 8U); }
int nvmlDeviceGetMaxPcieLinkWidth(void* device, unsigned* n) { return answer(device, n, 16U); }
int nvmlDeviceGetPowerUsage(void* device, unsigned* mw) { return answer(device, mw, 698'500U); }
int nvmlDeviceGetEnforcedPowerLimit(void* /*device*/, unsigned* /*mw*/) { return not_supported; }

int nvmlDeviceGetTotalEnergyConsumption(void* device, unsigned long long* millijoules) {
  return answer(device, millijoules, 7'000'000'500ULL);
}

int nvmlDeviceGetTemperature(void* device, int /*sensor*/, unsigned* celsius) {
  return answer(device, celsius, 71U);
}

int nvmlDeviceGetUtilizationRates(void* device, unsigned* percents) {
  if (device == &divided) return not_supported;
  percents[1] = 80;
  return answer(device, percents, 97U);
}

int nvmlDeviceGetPowerManagementDefaultLimit(void* device, unsigned* mw) {
  return answer(device, mw, 700'000U);
}

int nvmlEventSetCreate(std::vector<unsigned long long>** events) {
  *events = new std::vector<unsigned long long>;
  return 0;
}

int nvmlEventSetFree(std::vector<unsigned long long>* events) {
  delete events;
  return 0;
}

int nvmlDeviceRegisterEvents(void* device, unsigned long long types,
                             std::vector<unsigned long long>* events) {
  if (device == &the_gpu && types == 8) *events = {31, 79, 48};  // The last comes first.
  return device == &divided ? not_supported : 0;
}

int nvmlEventSetWait_v2(std::vector<unsigned long long>* events, unsigned long long* event,
                        unsigned /*milliseconds*/) {
  if (events->empty()) return 10;
  event[2] = events->back();
  events->pop_back();
  return 0;
}

int nvmlDeviceGetNvLinkState(void* device, unsigned link, int* is_up) {
  return device == &the_gpu && link < 12 ? answer(device, is_up, link == 3 ? 0 : 1) : not_supported;
}

int nvmlDeviceGetNvLinkErrorCounter(void* device, unsigned link, int counter,
                                    unsigned long long* count) {
  return answer(device, count, link < 2 ? counter * 100ULL : 0);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, unsigned long long* reasons) {
  return answer(device, reasons, 0x44ULL);
}
}
