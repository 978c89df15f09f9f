#include "core/wording.h"

#include <gtest/gtest.h>

namespace wavebench {
namespace {

TEST(Wording, CountsTakeTheirPlural) {
  EXPECT_EQ(count_text(0, "case"), "0 cases");
  EXPECT_EQ(count_text(1, "case"), "1 case");
  EXPECT_EQ(count_text(2, "launch"), "2 launches");
}

TEST(Wording, AnEmptyNoteHasNoBrackets) {
  EXPECT_EQ(with_note("slower", "noisy"), "slower (noisy)");
  EXPECT_EQ(with_note("slower", ""), "slower");
}

TEST(Wording, ALongNumberIsCutOff) {
  EXPECT_EQ(printed("%+.1f%%", 12.34), "+12.3%");
  EXPECT_EQ(printed("%.0f", 1e300).size(), 31U);
}

}  // namespace
}  // namespace wavebench
