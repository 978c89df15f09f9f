#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "tests/io/read_text.h"

namespace wavebench {
namespace {

using Samples = std::vector<double>;
using namespace std::string_literals;

void expect_samples(const std::string& text, const Samples& expected, const SignalOptions& options = {}) {
  Samples samples;
  const std::string message = refusal([&] { samples = read_bytes(text, options).samples; });
  EXPECT_EQ(samples, expected) << text.substr(0, 200) << '\n' << message;
}

void expect_refusal(const std::string& text, const std::string& cause, const SignalOptions& options = {}) {
  const std::string message = refusal([&] { read_bytes(text, options); });
  EXPECT_NE(message.find(cause), std::string::npos) << text.substr(0, 200) << '\n' << message;
}

TEST(TextSignal, SavedFormsGiveTheCleanFilesSamples) {
  const Samples clean = read_signal("tests/data/inputs/clean.csv").samples;
  ASSERT_EQ(clean.size(), 48);
  EXPECT_EQ(clean.front(), 23.84);
  EXPECT_EQ(clean.back(), 25.45);
  for (const char* name : {"big-endian.npy", "bom-crlf.csv", "one-column.txt", "semicolon-decimal-comma.csv",
                           "title-and-blank-rows.csv", "utf16-tabs.txt"}) {
    EXPECT_EQ(read_signal("tests/data/inputs/"s + name).samples, clean) << name;
  }
}

TEST(TextSignal, ReadsEachDialect) {
  for (const char* text : {
           "1.5\n-2.25\n3",
           "1.5\r-2.25\r3\r\x1a",
           "1.5,-2.25,3\n",
           "[1.5, -2.25, 3]\n",
           "[mV]\n1.5\n-2.25\n3\n",
           "; Sample Rate 8000\n; Channels 1\n0 1.5\n0.5 -2.25\n1 3\n",
           "+1.5D0\n\u22122.25\n3 # last\n",
           "value\n1,5\n-2,25\n3\n",
           "\"1,5\"\n\"-2,25\"\n\"3\"\n",
           "0 1.5\n1  -2.25\n2\t3\n",
           "0,0 1,5\n0,1 -2,25\n0,2 3\n",
           "0,1.5,\n1,-2.25,\n2,3,\n",
           "t,v\n0,1.5,\n1,-2.25,\n2,3,\n",
           "sep=:\nt:v\n0:1.5\n1:-2.25\n2:3\n",
           "t|v\n0|1.5\n1|-2.25\n5|3\n",
           ",0\n0,1.5\n1,-2.25\n2,3\n",
           "\"v\"\n\"1\" 1.5\n\"2\" -2.25\n\"3\" 3\n",
           "year,month,v\n1950,11,1.5\n1950,12,-2.25\n1951,1,3\n",
           "Zeit;Wert\n01.02.2020;1,5\n02.02.2020;-2,25\n03.02.2020;3\n",
           "time v\n2020-01-01 12:00 1.5\n2020-01-01 13:00 -2.25\n2020-01-01 14:00 3\n",
           "date,v\n\"May 1, 1950\",1.5\n\"September 1, 1950\",-2.25\n\"October 1, 1950\",3\n",
           "site,v,note\nA,1.5,\"two\nlines, \"\"quoted\"\"\"\nB,-2.25,5\" pipe\nC,3,\n",
           "2016 results\nRate,1000\n\ntime,v\ns,mV\n0,1.5\n% pause\n1,-2.25\n2,3\n",
           "2024-01-01,\ndate,v\n,-\n2024-01-01,1.5\n2024-01-02,-2.25\n2024-01-03,3\n",
           "Run 7 of 2016\n\nv\n1.5\n-2.25\n3\n",
       }) {
    expect_samples(text, {1.5, -2.25, 3});
  }
  expect_samples("7", {7});
  expect_samples("t,v\n0,7\n", {7});
  expect_samples("t;v\n0;1.234,5\n1;2 000\n2;3.000\n", {1234.5, 2000, 3000});
  expect_samples("t,v\n0,\"1,234\"\n1,2.5\n", {1234, 2.5});
  expect_samples("\xfe\xff\0001\0\n\0002"s, {1, 2});
  expect_samples("1\0\n\0002\0"s, {1, 2});
}

TEST(TextSignal, ChoosesAColumnByNameOrNumber) {
  const std::string table = "time, Left ,RIGHT\n0,5,7\n1,4,9\n2,6,8\n";
  expect_refusal(table, "choose one of 2 'Left', 3 'RIGHT' with --column");
  expect_samples(table, {5, 4, 6}, {.column = "left"});
  expect_samples(table, {7, 9, 8}, {.column = " Right "});
  expect_samples(table, {0, 1, 2}, {.column = "1"});
  expect_refusal(table, "its columns are 1 'time', 2 'Left', 3 'RIGHT'", {.column = "4"});
  expect_refusal("a,A\n1.5,2\n", "several columns named", {.column = "a"});
  expect_samples("# a b\n1 2\n5 3\n", {2, 3}, {.column = "b"});
  expect_samples("a;H\xd6HE\n1;2\n", {2}, {.column = "h\u00f6he"});
  expect_refusal("T,p\n5,1.5\n3,2.5\n4,2\n", "several columns");
}

TEST(TextSignal, SaysWhatIsAmbiguous) {
  expect_refusal("1,5\n7,2\n", "--delimiter comma");
  expect_samples("1,5\n7,2\n", {1.5, 7.2}, {.decimal = ','});
  expect_samples("1,5\n7,2\n", {5, 2}, {.column = "2", .delimiter = ','});
  expect_refusal("t;v\n0;1.234\n1;5.678\n", "line 2 is ambiguous: '1.234' may be 1.234");
  expect_samples("t;v\n0;1.234\n1;5.678\n", {1234, 5678}, {.decimal = ','});
  expect_refusal("t\tv\n0\t1,234\n", "--decimal point");
  expect_refusal("month,sst\n1950-01,23,84\n1950-02,25,06\n", "decimal commas", {.column = "sst"});
  expect_refusal("t;v\n0;1,5\n1;2.5\n", "line 3 has '2.5', but the decimal mark is a comma");
}

TEST(TextSignal, RefusesADamagedSampleWithItsLine) {
  for (const std::string cell : {"nan", "-inf", "1e999", "NA", "#N/A", "\"\"", "2.5x", "oops"}) {
    expect_refusal("v\n1.5\n" + cell + "\n3\n", "line 3");
    expect_refusal("t,v\n0," + cell + "\n1,2.5\n2,3\n", "line 2");
    expect_refusal("v\r\n1.5\r\n2\r\n" + cell, "line 4");
  }
  expect_refusal("1.5x\n2\n3\n", "line 1");
  expect_refusal("t,v\nabout 0,1.5\n1,2.5\n2,3\n", "line 2");
  expect_refusal("t,v\n0,1.5\nlater,2.5\n2,3\n", "line 3");
  expect_refusal("t,v\n0,1.5\n1,2,5\n2,3\n", "line 3 has 3 cells");
  expect_refusal("0 1 2\n1 3\n2 4 5\n", "line 2 has 2 cells", {.column = "2"});
  expect_refusal("t,v\n0,\"1.5\n1,2\n", "line 2 opens a quote");
  expect_refusal("t,v\n0,\n1,\n2,\n", "line 2 has a missing sample");
  expect_refusal("1\noops\n3\n", "not a number", {.fill = Fill::zero});
}

TEST(TextSignal, RefusesWhatIsNoSignal) {
  for (const char* text : {"", "\n\n", "# only\n", "month,sst\n"}) expect_refusal(text, "has no samples");
  expect_refusal("PK\x03\x04", "zip archive");
  expect_refusal(std::string(100, '\0'), "not text, NPY, WAV or FLAC");
  expect_refusal(
      "\xff\xfe"
      "1",
      "truncated");
}

TEST(TextSignal, FillsGapsOnRequest) {
  const std::string gaps = "t,v\n0,\n1,1.0\n2,NA\n3,inf\n4,4\n5\n";
  expect_samples(gaps, {1, 1, 2, 3, 4, 4}, {.fill = Fill::linear});
  expect_samples(gaps, {0, 1, 0, 0, 4, 0}, {.fill = Fill::zero});
  EXPECT_EQ(read_bytes(gaps, {.fill = Fill::zero}).notes.back(), "filled 4 of 6 samples");
  expect_refusal("nan\nnan\n", "every value is missing", {.fill = Fill::linear});
}

TEST(TextSignal, NotesEachRowThatMightHaveBeenASample) {
  for (const char* text : {"1.5\n\n2\n", "date,v\n2020-01,1.5\n2020-02,2\nTotal,3.5\n", "v\n1.5\nv\n2\n",
                           "first,7\n2020-01,1.5\n2020-02,2\n"}) {
    expect_samples(text, {1.5, 2});
    EXPECT_EQ(read_bytes(text).notes.size(), 1) << text;
  }
}

TEST(TextSignal, AnErrorValueIsAMissingSampleAndNoComment) {
  for (const std::string value : {"#WERT!", "#SPILL!", "#NAME?", "-1.#IND", "1.#INF"}) {
    expect_refusal(value + "\n1\n2\n", "line 1");
    expect_samples("1\n" + value + "\n3\n", {1, 2, 3}, {.fill = Fill::linear});
  }
  expect_samples("1\n#careful!\n3\n", {1, 3});
  expect_refusal("t;v\n0;1\n; NaN\n2;3\n", "line 3");
}

TEST(TextSignal, RefusesAListOverSeveralLines) {
  for (const char* text : {"[1, 2, 3,\n 4, 5, 6]\n", "[\n1,\n2\n]\n", "[[1, 2, 3], [4, 5, 6]]\n"})
    expect_refusal(text, "list in brackets");
}

TEST(TextSignal, NotesTimesThatJumpAndADoubtfulHeading) {
  const auto notes = [](const std::string& text) {
    return join(read_bytes(text, {.column = "v"}).notes, "|");
  };
  EXPECT_EQ(notes("time;v\n0,0;1\n0,5;5\n;\n1,5;7\n2,0;2\n"),
            "the times jump from '0,5' to '1,5' at line 5, yet the samples are taken to be evenly spaced");
  EXPECT_NE(notes("time,v\n0,1\n2,5\n3,7\n4,2\n"), "");
  EXPECT_NE(notes("time,v\n0,1\n1,5\n2,7\n0,2\n"), "");
  EXPECT_EQ(notes("time,v\n1950.00,1\n1950.08,5\n1950.17,7\n1950.25,2\n"), "");
  EXPECT_TRUE(notes("year,v\n1950,1\n1950,5\n1951,7\n1951,2\n").starts_with("the times repeat"));
  EXPECT_EQ(join(read_bytes("v\nERR\n1\n2\n").notes, "|"), "line 2, 'ERR', was taken for a heading");
}

TEST(TextSignal, NotesWhatMayHaveAddedOrLostASample) {
  const auto expect_note = [](const std::string& text, const Samples& samples, const std::string& note) {
    expect_samples(text, samples);
    EXPECT_NE(join(read_bytes(text).notes, "|").find(note), std::string::npos) << text;
  };
  expect_note("date,v\n2024-01-01,1.5\n2024-01-02,2\n\n,3.5\n", {1.5, 2, 3.5}, "line 5 has no time");
  expect_note("date,v\n2024-01-01,1.5\n########,2\n2024-01-03,3\n", {1.5, 2, 3}, "line 3 has no time");
  expect_note("date,v\n2024Q1,1.5\n,\n2024Q3,2\n", {1.5, 2}, "blank rows, the first above line 4");
  expect_note("v\n1.5\n#ERROR\n2\n#####\n3\n", {1.5, 2, 3},
              "comments among the samples, the first on line 3");
  expect_note("0\n3.1\n1.4\n", {0, 3.1, 1.4}, "a heading from pandas");
  expect_note("v\n23,5\n24,1\n22,8\n", {23.5, 24.1, 22.8}, "'23,5' was read as one number");
  EXPECT_TRUE(read_bytes("#####\n# v\n1.5\n2\n# end\n").notes.empty());
  expect_refusal("date,v\n2024-01-01,1.5\n2024-01-02,####\n", "line 3 has '####'");
}

TEST(TextSignal, MatchesNamesToColumnsOrRefuses) {
  const Samples second{1.5, 2.5, 0.5};
  const std::string rows = "0 1.5 10.5\n1 2.5 20.5\n2 0.5 30.5\n";
  expect_samples("time,a,b\n0,1.5,10.5,OK\n1,2.5,20.5,OK\n2,0.5,30.5,OK\n", second, {.column = "a"});
  for (const char* name : {"Volt", "volt (v)"})
    expect_samples("Time (s) Volt (V) Curr (A)\n" + rows, second, {.column = name});
  expect_samples("time a b\n(s) (V) (A)\n" + rows, second, {.column = "a"});
  expect_refusal("Elapsed Time Voltage Current\n" + rows, "4 names above 3 columns", {.column = "Voltage"});
  expect_samples("Elapsed Time Voltage Current\n" + rows, second, {.column = "2"});
  expect_refusal("a,b\n1.5,10.5,7\n2.5,20.5,7.5\n0.5,30.5,7\n", "2 names above 3 columns", {.column = "a"});
  // As R and pandas leave out the name of their row labels.
  expect_samples("a b\n" + rows, second, {.column = "a"});
  EXPECT_NE(join(read_bytes("a b\n" + rows, {.column = "a"}).notes, "|").find("read column 2 'a'"),
            std::string::npos);
  expect_samples("time v\n1 0 1.5\n2 0.1 2.5\n3 0.2 0.5\n", second, {.column = "v"});
}

TEST(TextSignal, ReadsInstrumentsExports) {
  const Samples values{1.5, -2, 3};
  expect_samples("X,CH1,Start,Increment,\nSequence,Volt,-3e-3,5e-6\n0,1.5,\n1,-2,\n2,3,\n", values,
                 {.column = "CH1"});
  expect_samples(
      "TOA5,st,CR1000,1234\nTIMESTAMP,RECORD,AirT\nTS,RN,Deg C\n,,Avg\n"
      "2024-03-01 00:00,0,1.5\n2024-03-01 00:01,1,-2\n2024-03-01 00:02,2,3\n",
      values, {.column = "AirT"});
  expect_samples(
      "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\nSamples\t3\t\nDelta_X\t0.001\t\n"
      "***End_of_Header***\t\t\nX_Value\tVoltage\tComment\n\t1.5\n\t-2\n\t3\n",
      values);

  std::string text;
  Samples expected;
  const std::vector<std::string> settings{"Record Length,12", ",", "Source,CH1", "Scale,2.0", "Units,V"};
  for (std::size_t i = 0; i < 12; ++i) {
    text += (i < settings.size() ? settings[i] : ",") + ",," + std::to_string(i) + "e-3, " +
            format_number(values[i % 3]) + ",\n";
    expected.push_back(values[i % 3]);
  }
  expect_samples(text, expected, {.column = "5"});
}

TEST(TextSignal, DoesNotGuessWhereItCouldMisread) {
  expect_refusal("Starting...\n512,30\n498,310\n530,95\n", "is ambiguous", {.column = "1"});
  std::string pairs = "Run 5\n";
  for (int i = 0; i < 60; ++i) pairs += std::to_string(500 + i % 7) + "," + std::to_string(300 + i) + "\n";
  expect_refusal(pairs, "may be two columns");
  const std::string counts = "Zeit\tWert\n01.03.2024\t1.351\n02.03.2024\t987\n";
  expect_refusal(counts, "'1.351' may be 1.351");
  expect_samples(counts, {1351, 987}, {.decimal = ','});
  expect_samples("t\tv\n0\t1.351\n1\t2\n", {1.351, 2});
  for (const char* text :
       {"time,volts,status\n0,1.5 V,0\n1,2.5 V,1\n2,0.5 V,0\n", "time,load,status\n0,5%,0\n1,7%,1\n2,6%,0\n",
        "time,ramp,status\n0,10.5,0\n1,11.5,0\n2,12.5,0\n", "time,late,status\n0,,0\n1,,0\n2,,0\n"}) {
    expect_refusal(text, "choose one of 2 '");
  }
  expect_samples("time,v\n0 s,4\n1 s,4\n2 s,4\n", {4, 4, 4});
}

TEST(TextSignal, LongFilesReadBackExactly) {
  std::mt19937_64 random(1);
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    Samples samples(20000);
    std::string text = "time,v"s + ending;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[i] = std::normal_distribution<>()(random);
      text += std::to_string(i) + "," + format_number(samples[i]) + ending;
    }
    expect_samples(text, samples);
    expect_refusal(text + "20000,nan", "line 20002");
  }
}

TEST(TextSignal, AnyTextGivesFiniteSamplesOrOneLine) {
  const std::vector<std::string> pieces{"1", "23", "456", "0",  ".",  ",",    ",",    ";",
                                        " ", "\t", "\n",  "\n", "\r", "\"",   "#",    "-",
                                        "e", "t",  "nan", "|",  "'",  "\xc2", "\xa0", "\v"};
  std::mt19937 random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto count = random() % 30; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::string message = refusal([&] {
      const Samples samples =
          read_bytes(text, {.fill = trial % 2 == 0 ? Fill::refuse : Fill::linear}).samples;
      EXPECT_FALSE(samples.empty()) << text;
      for (const double sample : samples) EXPECT_TRUE(std::isfinite(sample)) << text;
    });
    EXPECT_EQ(message.find_first_of("\r\n"), std::string::npos) << text;
  }
}

}  // namespace
}  // namespace wavebench
