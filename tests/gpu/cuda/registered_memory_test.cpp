// Outputs that the caller pinned with cudaHostRegister, which the host layer does not have.
#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include "tests/gpu/on_each_device.h"
#include "tests/gpu/spaced_run.h"

namespace wavebench::gpu {
namespace {

class RegisteredMemory : public OnEachDevice {
 protected:
  static constexpr std::size_t block = 1 << 20;  ///< Whole pages, and room for a SpacedRun.
  static constexpr std::size_t mapped_bytes = std::size_t{3} << 30;

  void TearDown() override {
    for (char* memory : pinned_) EXPECT_EQ(cudaHostUnregister(memory), cudaSuccess);
    if (mapped_ != MAP_FAILED) munmap(mapped_, mapped_bytes);
  }

  /// An address in memory that costs nothing until it is touched.
  char* at(std::size_t offset) {
    if (mapped_ == MAP_FAILED) {
      mapped_ = mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (mapped_ == MAP_FAILED) throw Error("cannot map memory");
    return static_cast<char*>(mapped_) + offset;
  }

  bool pin(std::size_t offset, std::size_t bytes) {
    if (cudaHostRegister(at(offset), bytes, cudaHostRegisterDefault) != cudaSuccess) return false;
    pinned_.push_back(at(offset));
    return true;
  }

 private:
  void* mapped_ = MAP_FAILED;
  std::vector<char*> pinned_;
};

TEST_P(RegisteredMemory, IsCopiedIntoOnlyWithinOneRegistration) {
  ASSERT_TRUE(pin(0, block));
  ASSERT_TRUE(pin(block, block));
  SpacedRun run(runtime, false);
  const auto staged_bytes_at = [&](std::size_t offset) {
    return run.into(reinterpret_cast<float*>(at(offset))).staged_bytes;
  };
  EXPECT_EQ(staged_bytes_at(4), 0);
  EXPECT_GT(staged_bytes_at(block - 400), 0);
  EXPECT_GT(staged_bytes_at(2 * block - 400), 0);
}

TEST_P(RegisteredMemory, TakesRowsBeyondThePitchLimit) {
  constexpr std::int64_t pitch = std::int64_t{1} << 31;
  ASSERT_TRUE(pin(0, block));
  ASSERT_TRUE(pin(pitch, block));
  const DeviceBuffer<char> rows = upload(runtime, std::vector<char>{'a', 'b'});
  stream->copy_rows(at(0), rows.data(), {.rows = 2, .row_bytes = 1, .to_pitch = pitch, .from_pitch = 1},
                    Copy::to_host);
  stream->synchronize();
  EXPECT_STREQ(at(0), "a");
  EXPECT_STREQ(at(pitch), "b");
}

INSTANTIATE_TEST_SUITE_P(, RegisteredMemory, testing::Values("gpu"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace wavebench::gpu
