// The functions of NVML that bench_gpu calls, for a machine with one GPU.
#include "mock_nvml.h"

#include <cstring>

namespace {

constexpr int invalid_argument = 2;
constexpr int not_found = 6;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML chose these names.
extern "C" {

MockGpu mock_gpu;

int nvmlInit_v2() { return mock_gpu.start_status; }

const char* nvmlErrorString(int status) { return status == not_found ? "Not Found" : "Driver Not Loaded"; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, void** device) {
  if (std::strcmp(bus_id, mock_bus_id) != 0) return not_found;
  *device = &mock_gpu;
  return 0;
}

int nvmlDeviceGetClockInfo(void* device, int clock, unsigned* mhz) {
  if (device != &mock_gpu || (clock != 1 && clock != 2)) return invalid_argument;
  *mhz = clock == 1 ? mock_gpu.sm_mhz : mock_gpu.memory_mhz;
  return mock_gpu.clock_status;
}

int GET_REASONS(void* device, unsigned long long* reasons) {
  if (device != &mock_gpu) return invalid_argument;
  ++mock_gpu.readings;
  *reasons = mock_gpu.reasons;
  return mock_gpu.reasons_status;
}
}
// NOLINTEND(readability-identifier-naming)
