#pragma once

/// What the mock NVML answers. A test finds it as the library's symbol `mock_gpu`.
struct MockGpu {
  int start_status = 0;
  int clock_status = 0;
  int reasons_status = 0;
  unsigned sm_mhz = 1500;
  unsigned memory_mhz = 900;
  unsigned long long reasons = 0;
  int readings = 0;  ///< How often the reasons were asked for.
};

inline constexpr const char* mock_bus_id = "0000:3B:00.0";
