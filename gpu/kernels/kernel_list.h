// Each .cu file is compiled twice, by nvcc and for the host layer, and lists its kernels in both builds.
#pragma once

#include <vector>

#include "gpu/kernel_code.h"

namespace wavebench::gpu {

struct CudaBuild {};
struct HostBuild {};

using KernelList = std::vector<KernelCode>;

KernelList naive_kernels(CudaBuild), naive_kernels(HostBuild);
KernelList tiered_kernels(CudaBuild), tiered_kernels(HostBuild);
KernelList fused_fft_kernels(CudaBuild), fused_fft_kernels(HostBuild);
KernelList overlap_save_kernels(CudaBuild), overlap_save_kernels(HostBuild);
KernelList mask_kernels(CudaBuild), mask_kernels(HostBuild);
KernelList peak_kernels(CudaBuild), peak_kernels(HostBuild);
KernelList hold_kernels(CudaBuild), hold_kernels(HostBuild);
KernelList batch_kernels(CudaBuild), batch_kernels(HostBuild);

template <class Build>
const KernelList& all_kernels() {
  static const KernelList kernels = [] {
    KernelList all;
    for (const KernelList& list :
         {naive_kernels(Build{}), tiered_kernels(Build{}), fused_fft_kernels(Build{}),
          overlap_save_kernels(Build{}), mask_kernels(Build{}), peak_kernels(Build{}), hold_kernels(Build{}),
          batch_kernels(Build{})}) {
      all.insert(all.end(), list.begin(), list.end());
    }
    return all;
  }();
  return kernels;
}

}  // namespace wavebench::gpu
