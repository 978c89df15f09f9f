// What each of cuFFT's refusals becomes. This is a program of its own, since cuFFT is loaded only once.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include "core/error.h"
#include "gpu/cuda/cufft_plan.h"

namespace wavebench::gpu {
namespace {

std::string outcome_of(int status) {
  // A library that is already loaded answers to its name.
  if (dlopen(MOCK_CUFFT, RTLD_NOW) == nullptr) return dlerror();
  try {
    cuda::plan_cufft(Precision::f32, status, 1);
    return "planned";
  } catch (const Unavailable& reason) {
    return std::string("unavailable: ") + reason.what();
  } catch (const Error& error) {
    return std::string("failed: ") + error.what();
  }
}

TEST(CufftStatus, OnlyALackOfMemoryOrOfALibraryIsUnavailable) {
  EXPECT_EQ(outcome_of(0), "planned");
  EXPECT_EQ(outcome_of(2), "unavailable: cufftPlanMany failed: out of GPU memory");
  EXPECT_THAT(outcome_of(17), testing::MatchesRegex("unavailable: .*cuFFT.*libnvJitLink.*libnvrtc.*"));
  for (const int status : {5, 16, 18, 19}) {
    EXPECT_EQ(outcome_of(status), "failed: cufftPlanMany failed with cufftResult " + std::to_string(status));
  }
}

}  // namespace
}  // namespace wavebench::gpu
