// What Nsight Systems and Nsight Compute are told. Without the toolkit's headers for it, no_profiler.cpp
// answers, and tells them nothing.
#pragma once

#include <string>

namespace wavebench::gpu::cuda {

/// Opens an NVTX range in this thread, within any that is open. It needs no GPU, and costs next to nothing
/// unless a profiler is attached.
void push_range(const std::string& name);
/// Closes the innermost one.
void pop_range() noexcept;

/// cudaProfilerStart, once the current GPU has finished its earlier work.
void start_profiler();
/// cudaProfilerStop, likewise.
void stop_profiler();

/// An NVTX range that lasts as long as this object.
class ProfilerRange {
 public:
  explicit ProfilerRange(const std::string& name) { push_range(name); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { pop_range(); }
};

}  // namespace wavebench::gpu::cuda
