#include "results/case_filter.h"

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

TEST(CaseFilterSet, FindsWhatTryingEachFilterWould) {
  std::vector<CaseFilter> filters;
  filters.reserve(450);
  for (int i = 0; i < 450; ++i)
    filters.emplace_back("^a/" + std::to_string(i) + "$|/" + std::to_string(i) + "x");
  filters[120] = CaseFilter("-7");
  filters[230] = CaseFilter("all");
  filters[340] = CaseFilter(times(65000, "z"));
  const CaseFilterSet set(filters);
  using Indices = std::vector<std::size_t>;
  EXPECT_EQ(set.matching("a/7"), (Indices{7, 230}));
  EXPECT_EQ(set.matching("b/99x/341x/449x"), (Indices{99, 120, 230, 341, 449}));
  EXPECT_EQ(CaseFilterSet().matching("a"), Indices{});
}

TEST(CaseFilter, RefusesWhatIsPastALimitInOneShortLine) {
  const std::pair<std::string, const char*> cases[] = {
      {times(65537, "a"), "too long: the limit is 65536"},
      {times(30000, "(") + "a" + times(30000, ")"), "too many brackets: the limit is 2000"},
      {times(60000, "("), "not a regular expression"},
      {"((a{255}){255}){255}", "may multiply to 1000"},
      {"a{255}{255}", "may multiply to 1000"},
      {"-(){9999}", "may multiply to 1000"},
      {"a{1001,}", "may multiply to 1000"},
      {times(9000, "a{1000}"), "too large"},
      {times(100, "(.*){999}"), "too large"},
      {"(a*)*\\1", "invalid escape"}};
  for (const auto& item : cases) {
    const std::string message = refusal([&] { return CaseFilter(item.first); });
    EXPECT_THAT(message, HasSubstr(item.second));
    EXPECT_LT(message.size(), 200U);
  }
}

TEST(CaseFilter, AnExactPatternChoosesOnlyItsName) {
  for (const std::string name :
       {"a/b.c", "f<int[2]>(x)*+?", "^a|b$", "x{2}\\y", "[[:alpha:]]", "-a", "all"}) {
    const CaseFilter filter(exact_pattern(name));
    EXPECT_TRUE(filter.matches(name)) << name;
    for (const std::string& other : {name + "x", "x" + name, std::string("a/bxc"), std::string("a")})
      EXPECT_FALSE(filter.matches(other)) << name << " took " << other;
  }
}

TEST(CaseFilter, TakesWhatIsAtALimit) {
  EXPECT_FALSE(CaseFilter(times(65536, "a")).matches("a"));
  EXPECT_TRUE(CaseFilter(times(2000, "(") + "a" + times(2000, ")+")).matches("a"));
  EXPECT_TRUE(CaseFilter("^a{1000}$").matches(times(1000, "a")));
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
  constexpr std::array pieces{"a",    "b",     "/",           ".",    "(a|b)", "(ab)", "|",   "*",
                              "+",    "?",     "{2}",         "{1,}", "{0}",   "^",    "$",   "[^a]",
                              "[]a]", "[a-c]", "[[:alpha:]]", "\\.",  "\\w",   "\\W",  "\\b", "\\/"};
  constexpr std::array names{"", "a", "b", "ab", "aab", "ba/ab", "a.b", "abab/", "]a}", "a)", "/bb/"};
  std::mt19937 random(1);
  int valid = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string pattern;
    for (int i = 0; i <= trial % 6; ++i) pattern += pieces[random() % pieces.size()];
    regex_t compiled{};
    if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) continue;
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
