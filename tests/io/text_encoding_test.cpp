#include <gmock/gmock.h>

#include "io/mask_file.h"
#include "system/text_decoder.h"
#include "tests/io/read_text.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

std::vector<double> samples_in(const std::string& bytes, const SignalOptions& options = {}) {
  return read_bytes(bytes, options).samples;
}

/// The bytes of UTF-16 or UTF-32 text.
template <class Unit>
std::string bytes_of(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof unit; ++i)
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof unit - 1 - i : i)));
  }
  return bytes;
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(TextEncoding, ReadsUnicodeInEachForm) {
  const SignalOptions named{.column = "µV 😀"};
  for (const std::string mark : {"", "\ufeff"})
    EXPECT_THAT(samples_in(mark + "a,µV 😀\n7,1.5\n3,−2\n", named), ElementsAre(1.5, -2));
  for (const bool big_endian : {false, true}) {
    for (const std::u16string mark : {u"", u"\ufeff"}) {
      EXPECT_THAT(samples_in(bytes_of(mark + u"a,µV 😀\n7,1.5\n3,−2\n", big_endian), named),
                  ElementsAre(1.5, -2));
      EXPECT_THAT(samples_in(bytes_of(mark + u"7\n", big_endian)), ElementsAre(7));
      // In one byte order this is valid UTF-32 as well.
      EXPECT_THAT(samples_in(bytes_of(mark + u"1\n5\n2\n7\n3\n", big_endian)), ElementsAre(1, 5, 2, 7, 3));
    }
    EXPECT_THAT(samples_in(bytes_of(U"\ufeffa,µV 😀\n7,1.5\n3,−2\n"s, big_endian), named),
                ElementsAre(1.5, -2));
  }
}

TEST(TextEncoding, ReadsWesternHeadingsHoweverShort) {
  const std::pair<std::string, std::string> headings[] = {
      {"Temp \260C", "Temp °C"}, {"\265V", "µV"},       {"Spannung \265V", "Spannung µV"},
      {"m/s\262", "m/s²"},       {"Dur\351e", "Durée"}, {"Preis \200", "Preis €"}};
  for (const auto& [windows, unicode] : headings) {
    for (const std::string& heading : {windows, unicode}) {
      EXPECT_THAT(samples_in("a," + heading + "\r\n7,1.5\r\n3,2\r\n\x1a", {.column = unicode}),
                  ElementsAre(1.5, 2));
    }
  }
}

TEST(TextEncoding, NamesMatchInAnyCase) {
  const std::string table = "HÖHE,ΤΆΣΗ,Ток,Łódź,µV\n1,2,3,4,5\n";
  double expected = 0;
  for (const char* name : {"höhe", "τάση", "ТОК", "łÓDŹ", "\u03bcv"})
    EXPECT_THAT(samples_in(table, {.column = name}), ElementsAre(++expected)) << name;
}

TEST(TextEncoding, TheFirstCharacterBeyondAsciiMayComeLate) {
  // Each count of blanks puts the end of a piece at another place in the last row.
  for (int blanks = 0; blanks < 12; ++blanks) {
    const std::string start = "time;v" + repeated(" ", blanks) + "\n" + repeated("0;1,5\n", 10920);
    for (const char* space : {"\u202f", "\u00a0", "\xa0"})
      EXPECT_EQ(samples_in(start + "0;1" + space + "234,5\n").back(), 1234.5) << blanks;
  }
}

TEST(TextEncoding, AStrayByteInUtf8SpoilsOnlyItsOwnCell) {
  const std::string start = "\ufeffµV,remark\n1,ok\n";
  EXPECT_THAT(samples_in(start + "2,caf\351\n", {.column = "µV"}), ElementsAre(1, 2));
  EXPECT_THAT(refusal_of(start + "2\3513,ok\n4,ok\n", {.column = "µV"}), HasSubstr("line 3"));
}

TEST(TextEncoding, Utf8AndWindows1252MayBeMixed) {
  EXPECT_THAT(samples_in("t,Höhe\n7,1\n3,5\n# 20 \260C\n", {.column = "Höhe"}), ElementsAre(1, 5));
  EXPECT_THAT(samples_in("\ufefft,H\366he\n7,1\n3,5\n", {.column = "höhe"}), ElementsAre(1, 5));
  EXPECT_EQ(samples_in("# \260C\n" + repeated("\u22120.5\n", 20000)), std::vector(20000, -0.5));
}

TEST(TextEncoding, LongTextStreamsThroughWhole) {
  const std::string expected = repeated("€1😀\n", 200000);
  std::u16string wide = u"\ufeff";
  for (int i = 0; i < 200000; ++i) wide += u"€1😀\n";
  EXPECT_TRUE(as_utf8(expected) == expected);
  EXPECT_TRUE(as_utf8(bytes_of(wide, false)) == expected);
  EXPECT_TRUE(as_utf8(repeated("\200", 200000)) == repeated("€", 200000));

  InputFile file = InputFile::from_bytes("f", expected);
  std::string text;
  EXPECT_TRUE(TextDecoder(file).append_to(text));
  EXPECT_LT(text.size(), expected.size() / 10);
}

TEST(TextEncoding, ANamedEncodingIsUsed) {
  const std::string russian = "a,\xd2\xee\xea\n7,1.5\n";
  EXPECT_THAT(refusal_of(russian, {.column = "Ток"}), HasSubstr("has no column"));
  EXPECT_THAT(samples_in(russian, {.column = "ток", .encoding = "CP1251"}), ElementsAre(1.5));
  // The second byte of this character is '|' in ASCII.
  EXPECT_THAT(samples_in("a|\x83\x7c\n7|1.5\n", {.column = "ポ", .encoding = "shift_jis"}), ElementsAre(1.5));
  EXPECT_THAT(samples_in(bytes_of(U"1.5\n"s, false), {.encoding = "utf-32le"}), ElementsAre(1.5));
  EXPECT_THAT(samples_in("\ufeff1.5\n", {.encoding = "utf8"}), ElementsAre(1.5));
}

TEST(TextEncoding, AnAccentMatchesWhetherComposedOrNot) {
  EXPECT_THAT(samples_in("a,Dure\u0301e\n7,1.5\n", {.column = "DUR\u00c9E"}), ElementsAre(1.5));
  EXPECT_THAT(samples_in("a,Dur\u00e9e\n7,1.5\n", {.column = "dure\u0301e"}), ElementsAre(1.5));
  EXPECT_THAT(samples_in("x2,x\u00b2\n7,1.5\n", {.column = "x\u00b2"}), ElementsAre(1.5));
}

TEST(TextEncoding, SaysWhatIsWrongAndWhatToDo) {
  EXPECT_THAT(refusal_of("a,\xd2\xee\xea\n7,1.5\n", {.column = "Ток"}), HasSubstr("give --encoding"));
  EXPECT_EQ(refusal_of("a,b\n7,1.5\n", {.column = "c"}), "f has no column 'c': its columns are 1 'a', 2 'b'");
  EXPECT_THAT(refusal_of(bytes_of(u"1\n2\n"s, false), {.encoding = "utf-8"}),
              HasSubstr("--encoding utf-16le or utf-16be"));
  EXPECT_THAT(refusal_of("1\n", {.encoding = "klingon"}),
              HasSubstr("unknown encoding 'klingon': give --encoding a name such as utf-8"));
  EXPECT_EQ(refusal_of("\265V\n1\n", {.encoding = "utf-8"}),
            "f has bytes that are not valid utf-8: save it as UTF-8 or, if it is a signal, name its encoding "
            "with --encoding");
  EXPECT_THAT(refusal_of(bytes_of(u"\ufeff1\n"s + char16_t{0xd800} + u"2\n", false)),
              HasSubstr("not valid UTF-16LE"));
}

TEST(TextEncoding, NamesAFormatThatIsNotSupported) {
  const std::pair<std::string, const char*> starts[] = {{"FORM....AIFF", "AIFF audio"},
                                                        {"riff", "Wave64 audio"},
                                                        {"MATLAB 5.0 MAT-file", "MAT file"},
                                                        {"PAR1", "Parquet"},
                                                        {"....ftypM4A ", "M4A"},
                                                        {"\xff\xfb\x90", "MP3"},
                                                        {"0       X X X", "EDF"},
                                                        {"BZh9", "bzip2"},
                                                        {"\x3f\x80", "binary format"}};
  for (const auto& [start, name] : starts)
    EXPECT_THAT(refusal_of(start + std::string(9, '\0')),
                testing::AllOf(HasSubstr(name), HasSubstr("not supported")));
  EXPECT_THAT(samples_in("PAR1\n1\n2\n"), ElementsAre(1, 2));
  EXPECT_THAT(samples_in("0       1.5\n1       2\n2       7\n"), ElementsAre(1.5, 2, 7));
}

TEST(TextEncoding, MaskFilesAreDecodedAlike) {
  for (const std::string& bytes : {"// \265V\n[[1, 2]]"s, "\ufeff[[1, 2]]"s, bytes_of(u"[[1, 2]]"s, false),
                                   bytes_of(u"\ufeff[[1, 2]]"s, true), bytes_of(U"\ufeff[[1, 2]]"s, false)}) {
    InputFile file = InputFile::from_bytes("f", bytes);
    EXPECT_EQ(read_mask_file(file).total_taps(), 2);
  }
}

}  // namespace
}  // namespace wavebench
