#include <gmock/gmock.h>

#include "core/time_units.h"
#include "tests/io/read_text.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Times = std::vector<std::string>;

/// Each row's sample is its place in the file, squared so that it cannot pass for a row number.
std::string table_of(const Times& times, const std::string& heading = "time") {
  std::string text = heading + ";v\n";
  for (std::size_t i = 0; i < times.size(); ++i) text += times[i] + ";" + std::to_string(i * i) + "\n";
  return text;
}

std::string time_notes(const Times& times, const std::string& heading = "time") {
  return notes_on(table_of(times, heading), {.column = "v"});
}

const std::vector<Times> even_times{
    {"2023-12", "2024-01", "2024-02", "2024-03", "2024-04"},
    {"202311", "202312", "202401", "202402", "202403"},
    {"20240130.0", "20240131.0", "20240201.0", "20240202.0", "20240203.0"},
    {"Nov-68", "Dec-68", "Jan-69", "Feb-69", "Mar-69"},
    {"2024/02/27", "2024/02/28", "2024/02/29", "2024/03/01", "2024/03/02"},
    {"30.12.2024", "31.12.2024", "1.1.2025", "2.1.2025", "3.1.2025"},
    {"10/01/2023", "11/01/2023", "12/01/2023", "01/01/2024", "02/01/2024"},
    {"01/10/2023", "01/11/2023", "01/12/2023", "01/01/2024", "01/02/2024"},
    {"Dec 30, 1659", "Dec 31, 1659", "Jan 1, 1660", "Jan 2, 1660", "Jan 3, 1660"},
    {"27-Feb", "28-Feb", "01-Mar", "02-Mar", "03-Mar"},
    {"2024-01-01T23:59:59.0Z", "2024-01-01T23:59:59.5Z", "2024-01-02T00:00:00Z", "2024-01-02T00:00:00,5Z",
     "2024-01-02T00:00:01Z"},
    {"2024-10-27 02:00+02:00", "2024-10-27 02:30+0200", "2024-10-27 02:00+01", "2024-10-27 02:30 UTC+01:00",
     "2024-10-27 02:00Z"},
    {"2024-01-01 00:00Z", "2023-12-31 20:00-05:00", "2023-12-31 22:30-0330", "2024-01-01 08:30+05:30",
     "2024-01-01 03:00-1"},
    {"2024-11-03 01:00 EDT", "2024-11-03 01:30 EDT", "2024-11-03 01:00 EST", "2024-11-03 01:30 EST",
     "2024-11-03 02:00 EST"},
    {"1/13/2024 6:00 AM", "1/13/2024 12:00 PM", "1/13/2024 6:00 PM", "1/14/2024", "1/14/2024 6:00 AM"},
    {"Sat, 05 Oct 2024 22:00:00 GMT", "Sat, 05 Oct 2024 23:00:00 GMT", "Sun, 06 Oct 2024 00:00:00 GMT",
     "Sun, 06 Oct 2024 01:00:00 GMT", "Sun, 06 Oct 2024 02:00:00 GMT"},
    {"202401312300", "202401312330", "202402010000", "202402010030", "202402010100"},
    {"1704067200000000100", "1704067200000000200", "1704067200000000300", "1704067200000000400",
     "1704067200000000500"},
    {"23:40", "23:50", "00:00", "00:10", "00:20"},
    {"0,5 s", "1 s", "1,5 s", "2 s", "2,5 s"}};

TEST(TimeOrder, NotesAGapInEachFormAndNothingWithoutOne) {
  for (Times times : even_times) {
    EXPECT_EQ(time_notes(times), "") << times[0];
    times.erase(times.begin() + 3);
    EXPECT_THAT(time_notes(times), testing::StartsWith("the times jump from '" + times[2] + "' to '" +
                                                       times[3] + "' at line 5"));
  }
}

TEST(TimeOrder, ReversesAndSortsEachForm) {
  for (const Times& times : even_times) {
    EXPECT_THAT(read_bytes(table_of({times.rbegin(), times.rend()})).samples, ElementsAre(16, 9, 4, 1, 0))
        << times[0];
    const Times mixed{times[1], times[0], times[3], times[2], times[4]};
    EXPECT_THAT(read_bytes(table_of(mixed)).samples, ElementsAre(1, 0, 9, 4, 16)) << times[0];
    EXPECT_THAT(time_notes(mixed), HasSubstr("sorted: the first sample is from line 3"));
  }
}

TEST(TimeOrder, ReadsATimeThatSeveralColumnsSpell) {
  for (const char* text : {"year,month,v\n1951,1,3\n1950,12,2\n1950,11,1\n",
                           "Year,Month,v\n1951,Jan,3\n1950,Dec,2\n1950,Nov,1\n",
                           ",date,hour,v\n0,2024-01-02,1,3\n1,2024-01-01,24,2\n2,2024-01-01,23,1\n",
                           "1/13/2024 1:00 PM 3\n1/13/2024 12:00 PM 2\n1/13/2024 11:00 AM 1\n",
                           "1704067320,3.0\n1704067260,2.0\n1704067200,1.0\n"}) {
    EXPECT_THAT(read_bytes(text, {.delimiter = text[1] == '7' ? std::optional(',') : std::nullopt}).samples,
                ElementsAre(1, 2, 3))
        << text;
    EXPECT_THAT(notes_on(text, {.delimiter = text[1] == '7' ? std::optional(',') : std::nullopt}),
                testing::Not(HasSubstr("the times")))
        << text;
  }
}

TEST(TimeOrder, LeavesTimesThatStartAgain) {
  const auto expect_kept = [](const Times& times, const std::string& heading) {
    const SignalFile signal = read_bytes(table_of(times, heading));
    EXPECT_TRUE(std::ranges::is_sorted(signal.samples)) << times[0];
    EXPECT_THAT(join(signal.notes, "|"), HasSubstr("the times go back")) << times[0];
  };
  expect_kept(
      {"2024-10-27 01:30", "2024-10-27 02:00", "2024-10-27 02:30", "2024-10-27 02:00", "2024-10-27 02:30"},
      "time");
  expect_kept({"2024-01-01 10:00", "2024-01-01 10:01", "2000-01-01 00:00", "2000-01-01 00:01"}, "time");
  expect_kept({"0.01", "1", "2", "3", "0", "1.02", "2.01", "3.01"}, "time");
  expect_kept({"65533", "65534", "65535", "0", "1", "2"}, "time");
  expect_kept({"10", "11", "12", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, "month");
}

TEST(TimeOrder, FindsOrIsToldATimeWithAnUnknownName) {
  EXPECT_THAT(read_bytes(table_of({"2024", "2023", "2022"}, "Jahr")).samples, ElementsAre(4, 1, 0));
  const std::string buoy = "#YY MM DD hh WSPD\n2024 01 02 00 3\n2024 01 01 23 2\n2024 01 01 22 1\n";
  EXPECT_THAT(notes_on(buoy, {.column = "WSPD"}),
              HasSubstr("not checked: if column 1 'YY' is their time, give --time-column"));
  EXPECT_THAT(read_bytes(buoy, {.time_column = "1,2,3,hh"}).samples, ElementsAre(1, 2, 3));
  EXPECT_THAT(read_bytes("time,left,v\n0,2024-01-03,5\n1,2024-01-02,3\n2,2024-01-01,4\n").samples,
              ElementsAre(5, 3, 4));
}

TEST(TimeOrder, AsksWhetherAShuffledFirstColumnIsTheTime) {
  const std::string advice = "is their time, give --time-column 1";
  for (const std::string& text :
       {table_of({"0.5", "0", "1.5", "1", "2"}, "depth"), table_of({"1", "0", "3", "2", "9"}, "t (s)"),
        std::string("0.5,0\n0.0,1\n1.5,4\n1.0,9\n2.0,16\n")}) {
    EXPECT_THAT(notes_on(text, {.column = "2"}), HasSubstr(advice)) << text;
    EXPECT_THAT(read_bytes(text, {.column = "2"}).samples, ElementsAre(0, 1, 4, 9, 16)) << text;
    EXPECT_EQ(read_bytes(text, {.time_column = "1"}).samples[0], 1) << text;
  }
  EXPECT_EQ(time_notes({"1", "0", "3", "2", "9"}, "wind"), "");
}

TEST(TimeOrder, AsksForATimeBehindRowNumbersOrInWords) {
  const std::string text = "id,unix,v\n1,1704067380,4.5\n2,1704067320,3.1\n3,1704067260,2.7\n";
  EXPECT_THAT(notes_on(text, {.column = "v"}), HasSubstr("2 'unix' is their time, give --time-column 2"));
  EXPECT_THAT(read_bytes(text, {.time_column = "2"}).samples, ElementsAre(2.7, 3.1, 4.5));
  EXPECT_THAT(time_notes({"FY2023", "FY2022", "FY2021"}, "Fiscal Year"), HasSubstr("not checked"));
  EXPECT_EQ(notes_on("id,wind,v\n1,7,4.5\n2,1,3.1\n3,30,2.7\n", {.column = "v"}), "");
}

TEST(TimeOrder, TakesTheBestNamedOfSeveralDates) {
  for (const std::string names : {"updated_at,date", "Expiry,Trade Date", "Date Added,Date"}) {
    const std::string text =
        names + ",v\n2024-06-03,2024-01-01,5\n2024-06-02,2024-01-02,3\n2024-06-01,2024-01-03,4\n";
    EXPECT_THAT(read_bytes(text).samples, ElementsAre(5, 3, 4)) << names;
    EXPECT_EQ(notes_on(text, {.column = "v"}), "") << names;
  }
  EXPECT_THAT(read_bytes("Logged,Date,v\n2024-01-01 02:00,2024-01-01,3\n2024-01-01 01:00,2024-01-01,5\n"
                         "2024-01-01 03:00,2024-01-01,4\n")
                  .samples,
              ElementsAre(5, 3, 4));
}

TEST(TimeOrder, NamesAColumnThatMightSettleTroubledTimes) {
  const std::string text =
      "Date,Hour Ending,v\n2024-01-02,1,3\n2024-01-02,2,9\n2024-01-01,23,1\n2024-01-01,24,2\n";
  EXPECT_THAT(notes_on(text, {.column = "v"}),
              HasSubstr("column 1 'Date', without 2 'Hour Ending': --time-column"));
  EXPECT_THAT(read_bytes(text, {.time_column = "1,2"}).samples, ElementsAre(1, 2, 3, 9));
}

TEST(TimeOrder, NotesLabelsThatMayNameSeries) {
  const auto notes_with = [](const std::string& name, std::string_view labels) {
    std::string text = "time," + name + ",v\n";
    for (std::size_t i = 0; i < labels.size(); ++i)
      text += std::to_string(i) + ',' + labels[i] + ',' + std::to_string(i * i) + '\n';
    return notes_on(text, {.column = "v"});
  };
  for (const char* labels : {"ABABAB", "ABCABC"})
    EXPECT_THAT(notes_with("where", labels), HasSubstr("2 'where' names several series")) << labels;
  for (const char* labels : {"121212", "AABABB"})
    EXPECT_THAT(notes_with("sensor_id", labels), HasSubstr("names several series")) << labels;
  EXPECT_THAT(notes_on("sensor,v\nT,20.1\nP,1013.2\nT,20.3\nP,1013.1\n"), HasSubstr("names several series"));
  for (const char* labels : {"AAABBB", "ABAAAA", "ABCDEA", "010101"})
    EXPECT_EQ(notes_with("status", labels), "") << labels;
  for (const char* labels : {"AAAAAA", "ABCDEF"}) EXPECT_EQ(notes_with("sensor", labels), "") << labels;
}

TEST(TimeOrder, LosesNoRowToAMonthInAnotherLanguage) {
  for (const Times& times : {Times{"dic-23", "ene-24", "feb-24", "mar-24"},
                             {"Jan 24", "Feb 24", "Mrz 24", "Apr 24"},
                             {"Jul 24", "Aug 24", "Sep 24", "Okt 24"}}) {
    EXPECT_THAT(read_bytes(table_of(times)).samples, ElementsAre(0, 1, 4, 9)) << times[0];
    EXPECT_THAT(time_notes(times), HasSubstr("not checked"));
  }
}

TEST(TimeOrder, MovesEveryChannelAndFillsInTimeOrder) {
  EXPECT_THAT(read_bytes("date,a,b\n2024-01-03,3,30\n2024-01-01,1,10\n2024-01-04,9,40\n2024-01-02,,20\n",
                         {.fill = Fill::linear, .all_channels = true})
                  .samples,
              ElementsAre(1, 2, 3, 9, 10, 20, 30, 40));
}

TEST(TimeOrder, SaysWhatItCouldNotCheck) {
  EXPECT_THAT(time_notes({"2024Q4", "2024Q3", "2024Q1"}), HasSubstr("order and spacing were not checked"));
  EXPECT_THAT(time_notes({"2024-02-28", "2024-02-30", "2024-03-01"}),
              HasSubstr("line 3 has no time that can be read"));
  EXPECT_THAT(time_notes({"0", "0", "1", "2", "50", "51"}),
              testing::AllOf(HasSubstr("repeat '0' at line 3"), HasSubstr("from '2' to '50' at line 6")));
  EXPECT_THAT(time_notes({"0", "1", "2", "4", "5", "6", "9"}),
              HasSubstr("at line 5 (the first of 2 places)"));
}

TEST(TimeOrder, GivesTheStepOnlyWhereItIsSure) {
  const auto times_of = [](const Times& times, const std::string& heading = "time") {
    return read_bytes(table_of(times, heading)).times.value_or(SampleTimes{0, ""});
  };
  EXPECT_EQ(times_of({"2024-01-03", "2024-01-02", "2024-01-01"}).first, "2024-01-01");
  EXPECT_EQ(times_of({"2024-01-03", "2024-01-02", "2024-01-01"}).step, day_seconds);
  EXPECT_EQ(times_of({"1871", "1872", "1873"}, "Year").step, year_seconds);
  EXPECT_EQ(times_of({"1871", "1872", "1873"}, "Year").first_year, 1871);
  EXPECT_DOUBLE_EQ(times_of({"0", "4", "8"}, "time (ms)").step, 0.004);
  for (const Times& unsure : {Times{"0", "4", "8"},
                              {"01/01/2024", "01/02/2024", "01/03/2024"},
                              {"2024-01-01", "2024-01-02", "2024-01-09"}})
    EXPECT_EQ(times_of(unsure).step, 0) << unsure[0];
}

}  // namespace
}  // namespace wavebench
