#include "report/case_filter.h"

#include <gmock/gmock.h>
#include <regex.h>

#include <array>
#include <random>

#include "tests/io/refusal.h"

namespace wavebench {
namespace {

using testing::HasSubstr;

std::string times(int count, const std::string& text) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

TEST(CaseFilter, RefusesWhatIsPastALimitInOneShortLine) {
  const std::pair<std::string, const char*> cases[] = {
      {times(65537, "a"), "too long: the limit is 65536"},
      {times(33, "(") + "a" + times(33, ")"), "nested too deeply: the limit is 32"},
      {times(60000, "("), "nested too deeply"},
      {"a" + times(60000, "*"), "nested too deeply"},
      {"((a{255}){255}){255}", "repeats too much: the limit is 4096"},
      {"a{255}{255}", "repeats too much"},
      {"-(){9999}", "repeats too much"},
      {"a{1,99999999999999999999}", "repeats too much"},
      {"a{4098,}", "repeats too much"},
      {times(30, "(a{255}){0}"), "repeats too much"},
      {"(a*)*\\1", "back-reference"}};
  for (const auto& item : cases) {
    const std::string message = refusal([&] { return CaseFilter(item.first); });
    EXPECT_THAT(message, HasSubstr(item.second));
    EXPECT_LT(message.size(), 200U);
  }
}

TEST(CaseFilter, TakesWhatIsAtALimit) {
  EXPECT_FALSE(CaseFilter(times(65536, "a")).matches("a"));
  EXPECT_TRUE(CaseFilter(times(32, "(") + "a" + times(32, ")+")).matches("a"));
  EXPECT_TRUE(CaseFilter("^a{4097}$").matches(times(4097, "a")));
  EXPECT_TRUE(CaseFilter(times(100, "[(]\\(")).matches(times(200, "(")));
}

TEST(CaseFilter, TakesAThousandExactNames) {
  const auto name = [](int number) { return "conv/cpu/sweep/f32/taps:" + std::to_string(number); };
  std::string pattern = "^" + name(0) + "$";
  for (int i = 1; i < 1000; ++i) pattern += "|^" + name(2 * i) + "$";
  const CaseFilter filter(pattern);
  for (int i = 0; i < 2000; i += 37) EXPECT_EQ(filter.matches(name(i)), i % 2 == 0) << i;
}

// With the C library, or by backtracking, none of these would finish.
TEST(CaseFilter, NoShortPatternTakesForever) {
  const std::string name = times(20000, "ab");
  for (const char* pattern : {"(a?|b?){40}(c*)*x", "((^|$|a)*){30}x", "(a|b|ab)*x", ".*a.{40}x"}) {
    EXPECT_FALSE(CaseFilter(pattern).matches(name)) << pattern;
    EXPECT_TRUE(CaseFilter(pattern).matches(name + "ax")) << pattern;
  }
}

TEST(CaseFilter, AgreesWithTheCLibrary) {
  constexpr std::array pieces{"a",   "b",   "/",   ".",   "(",    ")",    "(a|b)", "(ab)",   "|",
                              "*",   "+",   "?",   "{2}", "{1,}", "{,2}", "{2,1}", "{0}",    "{",
                              "}",   "^",   "$",   "[",   "]",    "[^a]", "[]a]",  "[a-c]",  "[[:alpha:]]",
                              "\\.", "\\w", "\\W", "\\b", "\\<",  "\\>",  "\\/",   "[[.].]]"};
  constexpr std::array names{"", "a", "b", "ab", "aab", "ba/ab", "a.b", "abab/", "]a}", "a)", "/bb/"};
  std::mt19937 random(1);
  int valid = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string pattern;
    for (int i = 0; i <= trial % 6; ++i) pattern += pieces[random() % pieces.size()];
    regex_t compiled{};
    const bool is_valid = regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) == 0;
    ASSERT_EQ(refusal([&] { return CaseFilter(pattern); }) == "(accepted)", is_valid) << pattern;
    if (!is_valid) continue;
    ++valid;
    const CaseFilter filter(pattern);
    for (const char* name : names) {
      EXPECT_EQ(filter.matches(name), regexec(&compiled, name, 0, nullptr, 0) == 0)
          << pattern << " in " << name;
    }
    regfree(&compiled);
  }
  EXPECT_GT(valid, 1000);
}

}  // namespace
}  // namespace wavebench
