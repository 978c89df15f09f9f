#include "results/csv_table.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "results/result_csv.h"

namespace wavebench {
namespace {

TEST(CsvTable, QuotesWhatWouldSplitACellAndFillsShortRows) {
  EXPECT_EQ(csv_table({{"a", "b", "c"}, {"1,2", "say \"x\"", "two\nlines"}, {"x;y"}}),
            "a,b,c\r\n\"1,2\",\"say \"\"x\"\"\",\"two\nlines\"\r\n\"x;y\",,\r\n");
}

TEST(CsvTable, TextNeverBecomesAFormula) {
  for (const std::string text : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"})
    EXPECT_EQ(CsvCell(text).text(), "'" + text);
  EXPECT_EQ(CsvCell("\t=1").text(), "\"'\t=1\"");
  EXPECT_EQ(CsvCell("\r=1").text(), "\"'\r=1\"");
  EXPECT_EQ(CsvCell("\x1b=1").text(), "' =1");
  EXPECT_EQ(CsvCell("a=-1").text(), "a=-1");
}

TEST(CsvTable, NumbersStayNumbersWithEveryDigit) {
  EXPECT_EQ(CsvCell(-0.1 - 0.2).text(), "-0.30000000000000004");
  EXPECT_EQ(CsvCell(std::int64_t{9007199254740993}).text(), "9007199254740993");
  EXPECT_EQ(CsvCell(std::nan("")).text(), "");
  EXPECT_EQ(CsvCell(std::optional<double>()).text(), "");
}

TEST(CsvTable, MarksUtf8ForExcelOnlyWhereItMatters) {
  EXPECT_EQ(csv_table({{"us"}}), "us\r\n");
  EXPECT_EQ(csv_table({{"\u00b5s"}}), "\xef\xbb\xbf\u00b5s\r\n");
}

TEST(ResultCsv, HasARowForEachCaseOfEachFile) {
  const ResultFile first{
      .benchmarks = {{.name = "a", .real_seconds = 1, .counters = {{"status", -2}}},
                     {.name = "a", .launch = 1, .real_seconds = 2, .counters = {{"status", -4}}}},
      .failed = {{"b", "wrong"}}};
  const ResultFile second{
      .context = {{"partial", true}},
      .benchmarks = {{.name = "a", .real_seconds = 3, .cpu_seconds = 6, .labels = {{"k", "v"}}}},
      .skipped = {{"b", "no GPU"}}};
  EXPECT_EQ(results_csv({{"1.json", "abc", &first}, {"2.json", "", &second}}),
            "name,status,reason,file,commit,date,partial,sample_count,time_seconds,fastest_seconds,"
            "slowest_seconds,cpu_time_seconds,floor_ratio,counter:status,label:k\r\n"
            "a,timed,,1.json,abc,,false,2,1.5,1,2,,,-3,\r\n"
            "b,failed,wrong,1.json,abc,,false,,,,,,,,\r\n"
            "a,timed,,2.json,,,true,1,3,3,3,6,,,v\r\n"
            "b,skipped,no GPU,2.json,,,true,,,,,,,,\r\n");
}

}  // namespace
}  // namespace wavebench
