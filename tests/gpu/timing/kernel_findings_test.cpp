#include "bench/gpu/kernel_findings.h"

#include <gtest/gtest.h>

namespace wavebench::gpu {
namespace {

TEST(KernelFindings, EachKernelHasALabelAndTheMostIsCounted) {
  const std::vector<KernelUse> kernels{{"tile", 40, 1024, 0, 8, 110, 100}, {"tile", 32, 0, 4096, 0, 86, 80}};
  Findings findings;
  add_kernels(findings, kernels);
  EXPECT_EQ(findings.labels,
            (Labels{{"kernel/tile",
                     "registers=40 shared=1024 dynamic_shared=0 local=8 arch=sm_110 ptx=compute_100"},
                    {"kernel/tile #2",
                     "registers=32 shared=0 dynamic_shared=4096 local=0 arch=sm_86 ptx=compute_80"}}));
  EXPECT_EQ(findings.counters,
            (wavebench::Counters{{"registers", 40}, {"dynamic_shared_bytes", 4096}, {"local_bytes", 8}}));
}

TEST(KernelFindings, PtxasIsQuotedOnlyForTheCodeThatWasLoaded) {
  const std::vector<cuda::KernelResources> reports{{"tile", 100, 50}, {"tile", 120, 60}, {"tile", 90, 40}};
  const auto context_for = [&](std::optional<int> loaded) {
    Context context;
    add_ptxas_reports(context, reports, loaded);
    return context_text(context, "ptxas_arch") + " " + context_text(context, "ptxas/tile");
  };
  EXPECT_EQ(context_for(100), "sm_100 registers=50 shared=0 stack=0 spills=0");
  EXPECT_EQ(context_for(110), "none ");
  EXPECT_EQ(context_for(std::nullopt), "sm_120 registers=60 shared=0 stack=0 spills=0");
}

}  // namespace
}  // namespace wavebench::gpu
