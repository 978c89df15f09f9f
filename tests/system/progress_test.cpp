#include "system/progress.h"

#include <gmock/gmock.h>

#include <thread>

namespace wavebench {
namespace {

TEST(Progress, TellsALogOfLongWorkButNotOfItsEnd) {
  testing::internal::CaptureStderr();
  Progress unfinished("first", 200);
  Progress finished("second", 200);
  Progress odd("third", 200);
  std::this_thread::sleep_for(std::chrono::milliseconds(1050));
  unfinished.update(50, "a case");
  finished.update(200);
  odd.update(0, "a\x1b[2J\xc2\x9b");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("first: 25%, about [0-9]+ (s|min) left \\(a case\\)\n"
                                    "third: 0% \\(a\\\\x1b\\[2J\\\\xc2\\\\x9b\\)\n"));
}

}  // namespace
}  // namespace wavebench
