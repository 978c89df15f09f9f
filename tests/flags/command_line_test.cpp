#include "flags/command_line.h"

#include <gtest/gtest.h>

#include "flags/mask_flags.h"

namespace wavebench {
namespace {

using Arguments = std::vector<std::string>;

TEST(CommandLine, PassesUnknownFlagsThroughInOrder) {
  CommandLine line("bench", "", {"--benchmark_filter=a b", "--samples", "1e3", "--scales=3/2", "--v=1"});
  std::int64_t samples = 0;
  line.option("--samples", "N", samples, "");
  const MaskFlags masks(line);
  EXPECT_EQ(line.parse_known(), (Arguments{"--benchmark_filter=a b", "--v=1"}));
  EXPECT_EQ(samples, 1000);
  EXPECT_EQ(masks.arguments(), Arguments{"--scales=3/2"});
  EXPECT_TRUE(line.given("--scales"));
  EXPECT_FALSE(line.given("--wavelet"));
}

TEST(CommandLine, CollectsListsAndKeepsTheLastOfAnythingElse) {
  CommandLine line("report", "", {"a,b", "--out", "x", "c", "--strict", "--out=[y]", "--", "-d"});
  Arguments files;
  std::string out;
  bool strict = false;
  line.option("FILES", "FILE", files, "");
  line.option("--out", "FILE", out, "");
  line.flag("--strict", strict, "");
  line.parse();
  EXPECT_EQ(files, (Arguments{"a,b", "c", "-d"}));
  EXPECT_EQ(out, "[y]");
  EXPECT_TRUE(strict);
}

}  // namespace
}  // namespace wavebench
