#include "io/npy.h"

#include <gtest/gtest.h>

#include <random>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "io/mask_file.h"
#include "io/signal_file.h"
#include "tests/io/refusal.h"
#include "tests/system/scratch_folder.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;
using namespace std::string_literals;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False", char version = 1) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + "}\n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

Values samples(const std::string& bytes, const SignalOptions& options = {}) {
  InputFile file = InputFile::from_bytes("f", bytes);
  return read_signal(file, options).samples;
}

MaskBank masks(const std::string& bytes) {
  InputFile file = InputFile::from_bytes("f", bytes);
  return read_mask_file(file);
}

Values taps(const MaskBank& bank) { return {bank.values().begin(), bank.values().end()}; }

TEST(Npy, ReadsEachRealTypeInEitherByteOrder) {
  const struct {
    std::string code;
    std::string big_endian;
    double value;
  } cases[] = {{"b1", "\1", 1},
               {"i1", "\xfe", -2},
               {"u1", "\xfe", 254},
               {"i2", "\xff\xfe", -2},
               {"u2", "\xff\xfe", 65534},
               {"i4", "\xff\xff\xff\xfe", -2},
               {"u4", "\xff\xff\xff\xfe", 4294967294},
               {"i8", "\xff\xff\xff\xff\xff\xff\xff\xfe", -2},
               {"u8", "\x80\0\0\0\0\0\0\0"s, 0x1p63},
               {"f2", "\xc1\0"s, -2.5},
               {"f2", "\0\1"s, 0x1p-24},
               {"f4", "\xc0\x20\0\0"s, -2.5},
               {"f8", "\xc0\x04\0\0\0\0\0\0"s, -2.5}};
  for (const auto& [code, bytes, value] : cases) {
    EXPECT_EQ(samples(npy("'>" + code + "'", "(1,)", bytes)), Values{value}) << code;
    EXPECT_EQ(samples(npy("'<" + code + "'", "(1,)", {bytes.rbegin(), bytes.rend()})), Values{value}) << code;
  }
}

TEST(Npy, ReadsEachVersionAndLayout) {
  const std::string six = "\1\2\3\4\5\6";
  for (const char version : {'\1', '\2', '\3'}) {
    for (const char* shape : {"(6,)", "(6L, 1L)", "(1, 6)", "(1, 6, 1)"}) {
      EXPECT_EQ(samples(npy("'|u1'", shape, six, "False", version)), (Values{1, 2, 3, 4, 5, 6})) << shape;
    }
  }
  EXPECT_EQ(samples(npy("'|u1'", "(3, 2)", six), {.column = "2"}), (Values{2, 4, 6}));
  EXPECT_EQ(samples(npy("'|u1'", "(3, 2)", six, "True"), {.column = "2"}), (Values{4, 5, 6}));
  EXPECT_EQ(samples(npy("'|u1'", "(2, 3)", six), {.channel = 2}), (Values{4, 5, 6}));
  EXPECT_EQ(samples(npy("'|u1'", "(2, 3)", six, "True"), {.channel = 2}), (Values{2, 4, 6}));
  EXPECT_EQ(taps(masks(npy("'|u1'", "(2, 3)", six, "True"))), (Values{1, 3, 5, 2, 4, 6}));
}

TEST(Npy, RefusesWithTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {npy("'<f8'", "(1000000000000,)", "x"), "is truncated"},
      {npy("'<f8'", "(4294967296, 4294967296)", ""), "impossible shape"},
      {npy("'<f8'", "(-1,)", ""), "impossible shape"},
      {npy("'<f8'", "(0,)", ""), "no samples"},
      {npy("'|u1'", "(1,)", "12"), "more data"},
      {npy("'|u1'", "(2, 2)", "1234"), "--column 1 to 2"},
      {npy("'|u1'", "(2, 3)", "123456"), "choose a row with --channel 1 to 2"},
      {npy("'|O'", "(1,)", "x"), "not a number"},
      {npy("[('a', '<f8')]", "(1,)", ""), "records"},
      {npy("'>f2'", "(2,)", "\0\0\x7e\0"s), "nan at index 1"},
      {npy("'|u1'", "(1,)", "1", "Maybe"), "damaged"},
      {npy("'|u1'", "(1,)", "1", "False", 4), "version 4"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "impossible NPY header"}};
  for (const auto& item : cases) {
    const std::string message = refusal([&] { samples(item.first); });
    EXPECT_NE(message.find(item.second), std::string::npos) << message;
  }
}

TEST(Npy, NoCutOrChangedFileGivesOtherSamples) {
  const std::string whole = npy("'|u1'", "(3,)", "\1\2\3");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_NE(refusal([&] { samples(whole.substr(0, size)); }), "(accepted)") << size;
  }
  std::mt19937 random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string changed = whole;
    changed[6 + random() % (whole.size() - 9)] = static_cast<char>(random());
    refusal([&] { EXPECT_EQ(samples(changed), (Values{1, 2, 3})) << changed; });
  }
}

TEST(MaskFile, ReadsJson) {
  const MaskBank real = masks("\xef\xbb\xbf[[1, 2], [3.5]]");
  EXPECT_FALSE(real.is_complex());
  EXPECT_EQ(real.length(0), 2);
  EXPECT_EQ(taps(real), (Values{1, 2, 3.5}));
  EXPECT_EQ(taps(masks("[[1], [[2, 3], 4]]")), (Values{1, 0, 2, 3, 4, 0}));
  EXPECT_EQ(masks("[1, 2, 1]").size(), 1);
}

TEST(MaskFile, RefusesWithTheCause) {
  const std::pair<std::string, const char*> cases[] = {{"[]", "no masks"},
                                                       {"[[1], []]", "mask 1 has no taps"},
                                                       {"[[1, null]]", "tap 1 of mask 0"},
                                                       {"[[[1, 2, 3]]]", "tap 0 of mask 0"},
                                                       {"[[1], 2]", "mask 1"},
                                                       {"{}", "JSON object"},
                                                       {"[[1e999]]", "overflow"},
                                                       {"[[1,\n]]", "line 2"},
                                                       {npy("'|u1'", "(1, 1, 1)", "1"), "2-D"}};
  for (const auto& item : cases) {
    const std::string message = refusal([&] { masks(item.first); });
    EXPECT_NE(message.find(item.second), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace wavebench
