#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "gpu/pipeline.h"
#include "validate/output_check.h"

namespace wavebench::gpu {

/// A pipeline's run over part of a signal, into rows that have gaps between them.
class SpacedRun {
 public:
  SpacedRun(const std::shared_ptr<Runtime>& runtime, bool is_complex, std::int64_t planned_samples = samples,
            const PipelineOptions& options = {.staging_bytes = 3000,
                                              .overlap_chunks = 5,
                                              .least_chunk_bytes = 1})
      : bank_(random_bank({70, 3, 12}, is_complex, 1)),
        row_(range.size() * bank_.components()),
        pipeline_("gpu-tiered", DeviceBank<float>(runtime, bank_), planned_samples, options) {}

  /// The values from the first row's start to the last one's end.
  std::int64_t extent() const { return bank_.size() * (row_ + gap) - gap; }
  std::int64_t output_bytes() const { return bank_.size() * row_ * std::int64_t{sizeof(float)}; }

  /// Runs on a new signal, and checks the rows and the gaps.
  PipelineCounts into(float* memory) {
    const std::vector<float> signal = noise<float>(samples, ++seed_);
    const std::span output(memory, memory + extent());
    std::ranges::fill(output, 42.0F);
    const PipelineCounts counts = pipeline_.run(signal, range, output, row_ + gap);
    const CheckResult result =
        check_output(bank_, signal, output, {.range = range, .row_stride = row_ + gap, .threads = 1});
    EXPECT_TRUE(result.passed()) << describe(result);
    EXPECT_EQ(std::ranges::count(output, 42.0F), (bank_.size() - 1) * gap) << "it wrote between the rows";
    return counts;
  }

 private:
  static constexpr std::int64_t samples = 6000;
  static constexpr SampleRange range{101, 5990};
  static constexpr std::int64_t gap = 3;

  MaskBank bank_;
  std::int64_t row_;
  Pipeline<float> pipeline_;
  std::uint64_t seed_ = 0;
};

}  // namespace wavebench::gpu
