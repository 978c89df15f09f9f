#include "results/markup_text.h"

#include <gtest/gtest.h>

namespace wavebench {
namespace {

TEST(MarkupText, LeavesOrdinaryNamesAlone) {
  for (const std::string name : {"conv/cpu/morlet/f32/samples:4096/threads:1", "BM_copy/1.5 µs 😀", "a-b+c"}) {
    EXPECT_EQ(plain_text(name), name);
    EXPECT_EQ(xml_text(name), name);
    EXPECT_EQ(markdown_text(name), name);
  }
}

TEST(MarkupText, ReplacesControlsAndBrokenCharacters) {
  EXPECT_EQ(plain_text("a\x1b[2J\r\n\xc2\x9b\xe2\x80\xa8z"), "a [2J    z");
  const std::string bad = "\xef\xbf\xbd";
  EXPECT_EQ(plain_text("\xc0\xaf"), bad + bad);
  EXPECT_EQ(plain_text("\xed\xa0\x80"), bad + bad + bad);
  EXPECT_EQ(plain_text("z\xe2\x82"), "z" + bad + bad);
}

TEST(MarkupText, EscapesXml) { EXPECT_EQ(xml_text("<a b=\"c\">&'"), "&lt;a b=&quot;c&quot;&gt;&amp;&#39;"); }

TEST(MarkupText, EscapesMarkdown) {
  EXPECT_EQ(markdown_text("f<int>|*a* _b_ `c` [d](e)"), R"(f&lt;int&gt;\|\*a\* \_b\_ \`c\` \[d\](e))");
  EXPECT_EQ(markdown_text("- x"), R"(\- x)");
  EXPECT_EQ(markdown_text("12. x"), R"(12\. x)");
  EXPECT_EQ(markdown_text("@all #1 x://y :tada:"), R"(@&#8288;all \#&#8288;1 x:&#8288;//y :&#8288;tada:)");
  EXPECT_EQ(markdown_text("GH-1 gh-2 gh-x h-3"), "GH-&#8288;1 gh-&#8288;2 gh-x h-3");
}

}  // namespace
}  // namespace wavebench
