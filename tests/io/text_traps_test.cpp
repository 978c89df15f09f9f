// Ordinary files that are easy to misread: those of tests/data/inputs/traps, and others of each one's kind.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "tests/io/read_text.h"

namespace wavebench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string trap(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream("tests/data/inputs/traps/" + name).rdbuf();
  return text.str();
}

/// What follows the last comma of each line below the heading, read without the code under test.
std::vector<double> last_cells(const std::string& name) {
  std::istringstream lines(trap(name));
  std::vector<double> values;
  std::string line;
  for (std::getline(lines, line); std::getline(lines, line);)
    values.push_back(std::stod(line.substr(line.rfind(',') + 1)));
  return values;
}

/// The 60 samples that most of the files hold.
std::vector<double> series() { return last_cells("compact-dates.csv"); }

TEST(TextTraps, NewestFirstIsReversed) {
  EXPECT_EQ(read_bytes(trap("newest-first.csv")).samples, series());
  EXPECT_THAT(notes_on(trap("newest-first.csv")), HasSubstr("reversed: the first sample is from line 61"));
  EXPECT_EQ(read_bytes(trap("newest-first.csv"), {.keep_order = true}).samples,
            last_cells("newest-first.csv"));
}

TEST(TextTraps, APriceIsAsMuchACandidateAsAVolume) {
  EXPECT_THAT(refusal_of(trap("currency-and-volume.csv")), HasSubstr("one of 2 'Price', 3 'Volume' with"));
  EXPECT_EQ(read_bytes(trap("currency-and-volume.csv"), {.column = "Price"}).samples, series());
  for (const std::string price :
       {"€5", "5 €", "-£5", "US$ 5", "CHF 5", "5 kr", "5%", "5 m/s2", "5°C", "\"$1,005.5\""})
    EXPECT_THAT(refusal_of(join({"p,n", price + ",7", price + ",3"}, "\n")), HasSubstr("1 'p', 2 'n'"))
        << price;
}

TEST(TextTraps, ValuesThatRiseAreNoSecondTime) {
  EXPECT_THAT(refusal_of(trap("rising-values.csv")), HasSubstr("one of 2 'mean', 3 'unc' with"));
  for (const std::string heading : {"year,mean,unc\n", "t,x,unc\n", "index,N,unc\n", "depth,T,unc\n", ""})
    EXPECT_THAT(refusal_of(heading + "1959,315,0.2\n1960,316.5,0.1\n1961,318,0.3\n"),
                HasSubstr("several columns"))
        << heading;
  EXPECT_THAT(refusal_of("mean,unc\n315,0.2\n316.2,0.1\n318,0.3\n"), HasSubstr("several columns"));
  EXPECT_THAT(refusal_of("year,day,night\n1959,21.5,9\n1960,20.1,7\n1961,22.3,8\n"),
              HasSubstr("2 'day', 3 'night'"));
}

TEST(TextTraps, OneUnitIsDropped) {
  EXPECT_EQ(read_bytes(trap("percent.csv")).samples, series());
  for (const char* text : {"$1.5\n-$2\n$-3\n", "$1.5\n($2)\n$(3)\n", "v\n1,5 €\n-2 €\n-3 €\n",
                           "1.5 mV\n-2 mV\n-3e0 mV\n", "d;v\n1;1,5\u00a0%\n2;\u22122\u00a0%\n3;-3%\n",
                           "t,v,unit\n0,1.5,V\n1,-2,V\n2,-3,V\n", "1.5 OK\n-2 BAD\n-3 OK\n"})
    EXPECT_THAT(read_bytes(text).samples, ElementsAre(1.5, -2, -3)) << text;
  EXPECT_THAT(read_bytes("t,v\n0,1 V\n1,-999\n2,3 V\n", {.fill = Fill::linear, .missing = {"-999"}}).samples,
              ElementsAre(1, 2, 3));
}

TEST(TextTraps, AChangeOfUnitIsRefused) {
  EXPECT_THAT(refusal_of(trap("mixed-units.txt")),
              HasSubstr("line 2 has '26.57 mV', but line 1 has '22.76 V'"));
  for (const char* text :
       {"v\n$1\n€2\n$3\n", "v\n1.2K\n3.4M\n5K\n", "t,v\n0,1%\n1,2\n2,3%\n", "#\n0 5 kg\n1 2 lb\n2 3 kg\n",
        "v\n$ 1\n€ 2\n$ 3\n", "t,v,unit\n0,1,V\n1,2,mV\n2,3,V\n"})
    EXPECT_THAT(refusal_of(text), AllOf(HasSubstr("line 3"), HasSubstr("same unit"))) << text;
  std::string late;
  for (int i = 0; i < 1500; ++i) late += "1.5 V\n";
  EXPECT_THAT(refusal_of(late + "2 mV\n"), HasSubstr("line 1501"));
}

TEST(TextTraps, GermanThousandsAreAmbiguous) {
  const std::string text = trap("german-thousands.csv");
  EXPECT_THAT(refusal_of(text),
              AllOf(HasSubstr("line 2 is ambiguous"), HasSubstr("1076 (give --decimal comma)")));
  const std::vector<double> samples = read_bytes(text, {.decimal = ','}).samples;
  EXPECT_THAT(std::span(samples).first(3), ElementsAre(1076, 1241, 748));
  std::string late;
  for (int i = 0; i < 1500; ++i) late += "1.076\n";
  EXPECT_THAT(refusal_of(late + "748\n"), HasSubstr("line 1 is ambiguous"));
  EXPECT_THAT(refusal_of(late + "1.076,5\n"), HasSubstr("give --decimal comma"));
  EXPECT_THAT(read_bytes("t,v\n0.5,101.325\n1.0,102\n1.5,100.987\n").samples,
              ElementsAre(101.325, 102, 100.987));
  EXPECT_THAT(refusal_of("t,v\n1,1.076\n2,748\n3,1.241\n"), HasSubstr("ambiguous"));
  EXPECT_THAT(notes_on("d,v\n01.01.2024,1.076\n02.01.2024,1.241\n"), HasSubstr("--decimal comma"));
}

TEST(TextTraps, FrenchThousandsAreOneNumber) {
  const std::string text = trap("french-thousands.csv");
  for (const SignalOptions& options :
       {SignalOptions{}, {.decimal = ','}, {.column = "1"}, {.column = "Valeur"}}) {
    const std::vector<double> samples = read_bytes(text, options).samples;
    ASSERT_EQ(samples.size(), 60);
    EXPECT_THAT(std::span(samples).first(3), ElementsAre(7285.91, 2712.97, 1300.66));
  }
  const std::string bare = text.substr(text.find('\n') + 1);
  EXPECT_THAT(refusal_of(bare), HasSubstr("one number (give --delimiter none)"));
  EXPECT_EQ(read_bytes(bare, {.delimiter = no_delimiter}).samples, read_bytes(text).samples);
  EXPECT_EQ(read_bytes(bare, {.decimal = ','}).samples, read_bytes(text).samples);
  EXPECT_THAT(read_bytes("1 285,5\n2 712,25\n3 300,5\n", {.decimal = ','}).samples,
              ElementsAre(285.5, 712.25, 300.5));
}

TEST(TextTraps, ASentinelIsNotedAndCanBeFilled) {
  const std::string text = trap("sentinel.csv");
  EXPECT_THAT(notes_on(text),
              AllOf(HasSubstr("-999, in 3 samples"), HasSubstr("--missing=-999 --fill linear")));
  EXPECT_THAT(refusal_of(text, {.missing = {"-999"}}), AllOf(HasSubstr("line 12"), HasSubstr("--fill")));
  const SignalFile filled = read_bytes(text, {.fill = Fill::linear, .missing = {"-999"}});
  EXPECT_THAT(filled.notes, ElementsAre("filled 3 of 60 samples"));
  std::vector<double> expected = series();  // Line 2 is sample 0.
  expected[10] = (2 * expected[9] + expected[12]) / 3;
  expected[11] = (expected[9] + 2 * expected[12]) / 3;
  expected[40] = (expected[39] + expected[41]) / 2;
  EXPECT_THAT(filled.samples, testing::Pointwise(testing::DoubleNear(1e-12), expected));
}

TEST(TextTraps, OnlyAUsualSentinelFarFromTheRestIsNoted) {
  for (const std::string value :
       {"-9999", "-99.99", "-999.25", "999.9", "-32768", "1e+20", "9.96921e+36", "-1e+34"})
    EXPECT_THAT(notes_on("21.5\n" + value + "\n19.25\n"), HasSubstr("--missing=" + value + " "));
  for (const char* text : {"21.5\n-500\n19.25\n", "0\n999\n998\n", "1e21\n3e22\n2e20\n", "-999\n-999\n"})
    EXPECT_EQ(notes_on(text), "") << text;
  EXPECT_THAT(
      read_bytes("t;v\n0;M\n1;1\n2;-99,90\n3;3\n", {.fill = Fill::linear, .missing = {"M", "-99,9"}}).samples,
      ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(refusal_of("t,v\n0,1\n1,M\n2,3\n"), HasSubstr("name it with --missing"));
}

TEST(TextTraps, ANegativeSentinelIsNotedAmongSamplesThatNeverAre) {
  EXPECT_THAT(notes_on("12\n2100\n-999\n30\n"), HasSubstr("--missing=-999 "));
  EXPECT_EQ(notes_on("-12\n2100\n-999\n30\n"), "");
}

TEST(TextTraps, AColumnOfUnitsMayNotChange) {
  for (const std::string name : {"unit", "Units", "UOM", "Currency"}) {
    EXPECT_THAT(refusal_of("t,v," + name + "\n0,1.5,ppm\n1,1.6,ppm\n2,230,ppb\n"),
                HasSubstr("line 4 has '230 ppb'"));
    EXPECT_THAT(read_bytes("t,v," + name + "\n0,1.5,ppm\n1,1.6,\n2,1.2,ppm\n").samples,
                ElementsAre(1.5, 1.6, 1.2));
  }
}

TEST(TextTraps, ACellOfTwoNumbersIsNotSplit) {
  for (const char delimiter : {',', ';', '\t'}) {
    std::string text = "date,sleep\n2024-01-01,7h 30m\n2024-01-02,6h 15m\n2024-01-03,8h 5m\n";
    std::ranges::replace(text, ',', delimiter);
    EXPECT_THAT(refusal_of(text), HasSubstr("write each sample as one number")) << text;
  }
  EXPECT_THAT(read_bytes("date,time v\n2024-01-01,12:00 5\n2024-01-02,12:00 3\n").samples, ElementsAre(5, 3));
}

TEST(TextTraps, TwoSensorsAreNotInterleaved) {
  const std::string text = trap("two-sensors.csv");
  EXPECT_THAT(refusal_of(text), HasSubstr("times repeat from line 3"));
  EXPECT_EQ(read_bytes(text, {.column = "value"}).samples, last_cells("two-sensors.csv"));
  EXPECT_THAT(notes_on(text, {.column = "value"}),
              AllOf(HasSubstr("several series"), HasSubstr("repeat '2024-01-01' at line 3")));
  EXPECT_THAT(refusal_of("site,time,v\nA,0,5\nA,1,3\nA,2,4\nB,0,9\nB,1,7\nB,2,8\n"),
              HasSubstr("repeat from line 5"));
  // A clock that is coarser than the samples is one series.
  EXPECT_THAT(read_bytes("time,v,status\n0,5,OK\n0,3,OK\n1,4,OK\n1,2,BAD\n").samples,
              ElementsAre(5, 3, 4, 2));
  EXPECT_THAT(read_bytes("year,quarter,v\n1950,Q3,5\n1950,Q4,3\n1951,Q1,4\n1951,Q2,2\n").samples,
              ElementsAre(5, 3, 4, 2));
}

TEST(TextTraps, AGapIsNotedAtItsLine) {
  for (const char* name : {"gap-with-zone.csv", "gap-us-dates.csv"}) {
    EXPECT_EQ(read_bytes(trap(name)).samples, last_cells(name));
    EXPECT_THAT(notes_on(trap(name)), AllOf(HasSubstr("the times jump"), HasSubstr("at line 22, yet")));
  }
}

TEST(TextTraps, CompactDatesDoNotJump) {
  EXPECT_EQ(read_bytes(trap("compact-dates.csv")).samples, series());
  EXPECT_THAT(notes_on(trap("compact-dates.csv")), Not(HasSubstr("the times")));
}

TEST(TextTraps, ALabelledRowIsTheSignal) {
  EXPECT_EQ(read_bytes(trap("labelled-row.csv")).samples, series());
  EXPECT_EQ(read_bytes(trap("labelled-row.csv"), {.column = "Signal"}).samples, series());
  for (const char* text : {"Run 7;;;;\nleft ear;1,5;2;3;4\n", "left ear 1.5 2 3 4\n"})
    EXPECT_THAT(read_bytes(text).samples, ElementsAre(1.5, 2, 3, 4));
  EXPECT_THAT(refusal_of("a,about 5,3,4,1\n"), HasSubstr("not a number"));
  EXPECT_THAT(refusal_of("a,5,3,4,1,9,2\nb,7,2,8,3,1,1\n"), HasSubstr("keep only one row"));
}

TEST(TextTraps, AQuotedBlankAboveTheHeadingIsNoSample) {
  const std::vector<double> samples = read_bytes(trap("title-and-quoted-blank.csv")).samples;
  ASSERT_EQ(samples.size(), 24);
  EXPECT_THAT(std::span(samples).first(3), ElementsAre(-1484.31, 955.86, -153.18));
  EXPECT_THAT(refusal_of("value\n\"\"\n1\n2\n"), HasSubstr("line 2 has a missing sample"));
}

}  // namespace
}  // namespace wavebench
