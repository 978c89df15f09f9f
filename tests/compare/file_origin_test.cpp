#include "compare/file_origin.h"

#include <gtest/gtest.h>

namespace wavebench {
namespace {

using namespace std::string_literals;

TEST(FileOrigin, FindsTheCommitUnderTheKeysThatProjectsUse) {
  for (const char* key :
       {"commit", "gitrev", "GIT_COMMIT_HASH", "git_sha", "git_commit", "revision", "git_revision",
        "git_hash", "commit_id", "commitSha", "Git commit", "GITHUB_SHA", "sha1", "commit_info.id",
        "CI_COMMIT_SHORT_SHA", "kokkos_git_hash", "git_describe"}) {
    EXPECT_EQ(commit_of({{key, "abc"s}}), "abc") << key;
  }
  EXPECT_EQ(commit_of({{"revision", std::int64_t{1234}}}), "1234");
}

TEST(FileOrigin, TakesNothingElseForACommit) {
  for (const char* key :
       {"GIT_BRANCH", "GIT_COMMIT_DATE", "GIT_COMMIT_DESCRIPTION", "GIT_CLEAN_STATUS", "commit_message",
        "cpu_revision", "library_version", "input_hash", "prev", "id", ""}) {
    EXPECT_EQ(commit_of({{key, "abc"s}}), "") << key;
  }
  EXPECT_EQ(commit_of({{"commit", "unknown"s}, {"gitrev", " "s}, {"is_commit", true}}), "");
}

TEST(FileOrigin, PrefersTheFilesOwnCommit) {
  EXPECT_EQ(commit_of({{"base_commit", "a"s}, {"git_desc", "b"s}, {"git_sha", "c"s}}), "c");
  EXPECT_EQ(commit_of({{"commit", "unknown"s}, {"gitrev", "c"s}}), "c");
}

TEST(FileOrigin, ShortensOnlyHashes) {
  EXPECT_EQ(short_commit("0123456789abcdef"), "0123456");
  EXPECT_EQ(short_commit("0123456789ab-dirty"), "0123456+");
  for (const char* text : {"v1.2.3-45-gabcdef0", "20240317.json"}) EXPECT_EQ(short_commit(text), text);
}

TEST(FileOrigin, ReadsEveryFormOfDate) {
  constexpr double moment = 1521312025;
  for (const char* date : {"2018-03-17T18:40:25Z", "2018-03-18T00:10:25+05:30", "2018-03-17T10:40:25-0800",
                           "2018-03-17T18:40:25-00:00", "2018-03-17 18:40:25", "2018-03-17 19:40:25 +0100",
                           "2018/03/17-18:40:25", "03/17/18 18:40:25", "03/17/2018 18:40:25",
                           "20180317T184025Z", "2018-03-17T18:40:25,000+00:00"}) {
    EXPECT_EQ(date_of({{"date", std::string(date)}}), moment) << date;
  }
  EXPECT_EQ(date_of({{"date", "2018-03-17T19:40:25.250000+01:00"s}}), moment + 0.25);
  EXPECT_EQ(date_of({{"date", "2018-03-17T19:40+01:00"s}}), moment - 25);
  for (const char* date : {"", "yesterday", "2026-02-31T00:00:00", "2018-13-17 18:40:25",
                           "2018-03-17T18:40:25 CET", "17/03/18 18:40:25"})
    EXPECT_FALSE(date_of({{"date", std::string(date)}})) << date;
}

TEST(FileOrigin, KeepsOnlyTheFoldersThatTellFilesApart) {
  const std::vector<std::string> names{"a/out/r.json", "b/out/r.json", "s.json", "s.json"};
  EXPECT_EQ(short_file_names({"/h/a/out/r.json", "/h/b/out/r.json", "/h/s.json", "/h/s.json"}), names);
}

}  // namespace
}  // namespace wavebench
