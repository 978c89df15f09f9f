#include "io/mask_file.h"

#include <gmock/gmock.h>

#include "core/scales.h"
#include "io/npy_header.h"
#include "tests/io/refusal.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string json_masks(std::int64_t count) {
  std::string text = "[[1]";
  for (std::int64_t i = 1; i < count; ++i) text += ",[1]";
  return text + "]";
}

std::string npy_zeros(const std::vector<std::int64_t>& shape) {
  const auto bytes = static_cast<std::size_t>(NpyHeader{.shape = shape}.items()) * sizeof(float);
  return npy_header_bytes(Precision::f32, false, shape) + std::string(bytes, '\0');
}

MaskBank bank_of(const std::string& bytes) {
  InputFile file = InputFile::from_bytes("f", bytes);
  return read_mask_file(file);
}

TEST(MaskFile, MayHaveAsManyMasksAsTheLimit) {
  EXPECT_EQ(bank_of(json_masks(max_scale_count)).size(), max_scale_count);
  EXPECT_EQ(bank_of(npy_zeros({max_scale_count, 1})).size(), max_scale_count);
  EXPECT_EQ(bank_of(npy_zeros({max_scale_count + 1})).total_taps(), max_scale_count + 1);
}

TEST(MaskFile, IsRefusedBeforeItIsAllRead) {
  const std::pair<std::string, const char*> cases[] = {
      {json_masks(max_scale_count + 100000), "too many masks: the limit is 1048576"},
      {npy_zeros({max_scale_count + 1, 1}), "too many masks: the limit is 1048576"},
      {npy_zeros({1, 1, max_scale_count}), "2-D"},
      {std::string(1000000, '['), "tap 0 of mask 0"}};
  for (const auto& [bytes, cause] : cases) {
    InputFile file = InputFile::from_bytes("f", bytes);
    EXPECT_THAT(refusal([&] { read_mask_file(file); }), HasSubstr(cause));
    EXPECT_FALSE(file.peek(1).empty()) << cause;
  }
}

TEST(MaskFile, AFlatArrayMayTurnComplex) {
  const MaskBank bank = bank_of("[1, 2, [3, 4], 5]");
  EXPECT_EQ(bank.size(), 1);
  EXPECT_THAT(std::vector(bank.values().begin(), bank.values().end()), ElementsAre(1, 0, 2, 0, 3, 4, 5, 0));
  EXPECT_THAT(refusal([] { bank_of("[1, [2]]"); }), HasSubstr("tap 1 of mask 0"));
}

}  // namespace
}  // namespace wavebench
