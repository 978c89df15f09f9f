#include "flags/command_line.h"

#include <gtest/gtest.h>

#include "flags/mask_flags.h"
#include "flags/number_lists.h"
#include "tests/io/refusal.h"

namespace wavebench {
namespace {

using Arguments = std::vector<std::string>;

TEST(Sizes, AreSortedListsAndRangesThatDouble) {
  using Sizes = std::vector<std::int64_t>;
  EXPECT_EQ(read_message_sizes("1024, 8,1K,1e3,2^4"), (Sizes{8, 16, 1000, 1024}));
  EXPECT_EQ(read_message_sizes("512k:4MiB"), (Sizes{1 << 19, 1 << 20, 1 << 21, 1 << 22}));
  EXPECT_EQ(read_message_sizes("3:13,1G,5:5"), (Sizes{3, 5, 6, 12, 13, 1 << 30}));
}

TEST(Sizes, AreRefusedWithTheCause) {
  std::string many = "1";
  for (int size = 2; size < 200; ++size) many += "," + std::to_string(size);
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "whole numbers"},
                                                        {"8,", "whole numbers"},
                                                        {"8:", "not '8:'"},
                                                        {"1.5", "whole numbers"},
                                                        {"4MB", "not '4MB'"},
                                                        {"nan", "whole numbers"},
                                                        {"1:8:2", "not '1:8:2'"},
                                                        {"0:8", "at least 1"},
                                                        {"-8", "at least 1"},
                                                        {"2G", "at most 1073741824"},
                                                        {"1e999", "at most"},
                                                        {"64:8", "from small to large"},
                                                        {many, "at most 128 values"}}) {
    try {
      read_message_sizes(text);
      ADD_FAILURE() << text << " was accepted";
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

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

/// What --n=`text` sets a T to, or the refusal.
template <class T>
std::string read_as(const std::string& text) {
  CommandLine line("p", "", {"--n=junk", "--n=" + text});
  T value = 0;
  line.option("--n", "N", value, "");
  const std::string message = refusal([&] { line.parse(); });
  return message == "(accepted)" ? std::to_string(value) : message;
}

TEST(CommandLine, ReadsNumbersAsPeopleMeanThem) {
  EXPECT_EQ(read_as<int>("010"), "10");
  EXPECT_EQ(read_as<int>("-1e3"), "-1000");
  EXPECT_EQ(read_as<std::uint64_t>("18446744073709551615"), "18446744073709551615");
  EXPECT_EQ(read_as<std::uint64_t>("-1"), "--n '-1' is out of range");
  EXPECT_EQ(read_as<std::int64_t>("9223372036854775808"), "--n '9223372036854775808' is out of range");
  EXPECT_EQ(read_as<int>("3e9"), "--n '3e9' is out of range");
  for (const std::string text : {"1.5", "7x", "0x10"})
    EXPECT_EQ(read_as<int>(text), "--n needs a whole number, not '" + text + "'");
  EXPECT_EQ(read_as<double>("1e999"), "--n needs a finite number, not '1e999'");
}

TEST(CommandLine, HelpShowsDefaultsAndParsingLeavesThemAlone) {
  int size = 42;
  std::string name;
  bool strict = false;
  const auto parse = [&](const Arguments& arguments) {
    CommandLine line("p", "", arguments);
    line.option("--size", "N", size, "");
    line.option("--name", "NAME", name, "").shows_default("the best");
    line.flag("--strict", strict, "");
    line.parse_known();
  };
  testing::internal::CaptureStdout();
  parse({"--size=junk", "--help"});
  const std::string help = testing::internal::GetCapturedStdout();
  for (const char* shown : {"42", "the best"}) EXPECT_NE(help.find(shown), std::string::npos) << help;
  parse({"--strict", "--strict=false"});
  EXPECT_EQ(size, 42);
  EXPECT_EQ(name, "");
  EXPECT_FALSE(strict);
}

}  // namespace
}  // namespace wavebench
