#include <gtest/gtest.h>
#include <sndfile.h>

#include <random>

#include "io/signal_file.h"
#include "tests/io/audio_bytes.h"
#include "tests/io/refusal.h"

namespace wavebench {
namespace {

constexpr int wav = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
constexpr int flac = SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
constexpr int rf64 = SF_FORMAT_RF64 | SF_FORMAT_PCM_16;

SignalFile read_audio_bytes(const std::string& bytes, const SignalOptions& options = {}) {
  InputFile file = InputFile::from_bytes("f", bytes);
  return read_signal(file, options);
}

void expect_audio_refusal(const std::string& bytes, const std::string& cause,
                          const SignalOptions& options = {}) {
  const std::string message = refusal([&] { read_audio_bytes(bytes, options); });
  EXPECT_NE(message.find(cause), std::string::npos) << bytes.size() << " bytes: " << message;
}

std::vector<short> random_samples(std::size_t count) {
  std::mt19937 random(1);
  std::vector<short> samples(count);
  for (short& sample : samples) sample = static_cast<short>(random());
  return samples;
}

TEST(AudioSignal, EachEncodingGivesTheSameChannelAndRate) {
  constexpr std::size_t frames = 30000;  // More than are read at once.
  const std::vector<short> samples = random_samples(3 * frames);
  std::vector<double> expected(frames);
  for (std::size_t i = 0; i < frames; ++i) expected[i] = samples[3 * i + 1] / 32768.0;
  for (const int format : {wav, flac, rf64, wav | SF_ENDIAN_BIG, SF_FORMAT_WAVEX | SF_FORMAT_PCM_24,
                           SF_FORMAT_WAV | SF_FORMAT_PCM_32, SF_FORMAT_WAV | SF_FORMAT_FLOAT,
                           SF_FORMAT_WAV | SF_FORMAT_DOUBLE, SF_FORMAT_FLAC | SF_FORMAT_PCM_24}) {
    const SignalFile signal = read_audio_bytes(audio_bytes(format, 3, samples), {.channel = 2});
    EXPECT_TRUE(signal.samples == expected) << std::hex << format;
    EXPECT_EQ(signal.sample_rate, audio_rate);
    EXPECT_TRUE(signal.notes.empty());
  }
}

TEST(AudioSignal, LooksPastTags) {
  const std::vector<short> samples{1, 2, 3};
  const std::vector<double> expected = read_audio_bytes(audio_bytes(wav, 1, samples)).samples;
  EXPECT_EQ(read_audio_bytes(audio_bytes(wav, 1, samples).insert(12, std::string("LIST\5\0\0\0INFOa\0", 14)))
                .samples,
            expected);
  const std::string id3 = std::string("ID3\4\0\0\0\0\1\0", 10) + std::string(128, '\0');
  EXPECT_EQ(read_audio_bytes(id3 + audio_bytes(flac, 1, samples)).samples, expected);
  expect_audio_refusal(id3 + "\xff\xfb", "is MP3");
  EXPECT_EQ(read_audio_bytes("ID3,fLaC\n0,5\n1,7\n2,4\n").samples, (std::vector<double>{5, 7, 4}));
}

TEST(AudioSignal, AsksWhichChannel) {
  const std::string stereo = audio_bytes(wav, 2, {1, 2, 3, 4});
  for (const std::optional<int> channel : {std::optional<int>{}, {0}, {3}, {-1}})
    expect_audio_refusal(stereo, "--channel 1 (left) or 2 (right)", {.channel = channel});
  expect_audio_refusal(audio_bytes(wav, 1, {1}), "has one channel", {.channel = 2});
  expect_audio_refusal(stereo, "give --channel", {.column = "1"});
  expect_audio_refusal("1\n2\n", "give --column", {.channel = 1});
}

TEST(AudioSignal, RefusesAFileCutAnywhere) {
  // FLAC has several frames here, so some cuts fall between two.
  for (const int format : {wav, rf64, flac}) {
    const std::string bytes = audio_bytes(format, 1, std::vector<short>(format == flac ? 10000 : 20, 5));
    for (std::size_t size = 12; size < bytes.size(); ++size)
      expect_audio_refusal(bytes.substr(0, size), "truncated");
  }
}

TEST(AudioSignal, RefusesAnImpossibleHeader) {
  const std::string bytes = audio_bytes(wav, 1, {1, 2, 3});
  const auto changed = [&](std::size_t at, std::size_t count, char byte) {
    return std::string(bytes).replace(at, count, count, byte);
  };
  expect_audio_refusal(changed(40, 4, '\xff'), "promises 4294967295 bytes");
  expect_audio_refusal(changed(16, 4, '\x7f'), "ends before its samples");
  expect_audio_refusal(changed(22, 2, '\0'), "damaged");    // No channels.
  expect_audio_refusal(changed(22, 2, '\xff'), "damaged");  // 65535 channels.
  expect_audio_refusal(changed(24, 4, '\0'), "damaged");    // No sample rate.
  expect_audio_refusal(changed(32, 1, 8).replace(34, 1, 1, 64),
                       "64-bit integer samples, which is not supported");
  expect_audio_refusal(changed(20, 1, 0x70), "format tag 112, which is not supported");
  expect_audio_refusal(bytes.substr(0, 12) + std::string(100000, '\0'), "impossible WAV header");
  expect_audio_refusal(audio_bytes(wav, 1, {}), "has no samples");
  expect_audio_refusal(audio_bytes(flac, 1, {1, 2, 3}).replace(22, 4, 4, '\xff'),
                       "promises 4294967295 samples");
}

TEST(AudioSignal, TellsOfSamplesBeyondAStaleHeader) {
  const std::string whole = audio_bytes(wav, 1, random_samples(50));
  const auto promising = [&](char bytes) { return std::string(whole).replace(40, 1, 1, bytes); };
  const SignalFile signal = read_audio_bytes(promising(20));
  EXPECT_EQ(signal.samples.size(), 10);
  ASSERT_EQ(signal.notes.size(), 1);
  EXPECT_NE(signal.notes[0].find("80 bytes after the samples"), std::string::npos);
  expect_audio_refusal(promising(0), "100 bytes after the samples");
  for (const std::string& tail : {std::string("LIST\4\0\0\0INFO", 12), "TAG" + std::string(125, ' ')})
    EXPECT_TRUE(read_audio_bytes(whole + tail).notes.empty());
}

TEST(AudioSignal, NotesAHeaderThatLeavesTheLengthOpen) {
  const std::vector<short> samples{1, 2, 3};
  for (const std::string& bytes :
       {audio_bytes(wav, 1, samples).replace(4, 4, 4, '\xff').replace(40, 4, 4, '\xff'),
        audio_bytes(flac, 1, samples).replace(22, 4, 4, '\0')}) {
    const SignalFile signal = read_audio_bytes(bytes);
    EXPECT_EQ(signal.samples.size(), 3);
    EXPECT_EQ(signal.notes.size(), 1);
  }
}

}  // namespace
}  // namespace wavebench
