#include "io/audio_signal.h"

#include <sndfile.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <memory>

#include "io/wav_length.h"

namespace wavebench {
namespace {

constexpr std::int64_t chunk_values = std::int64_t{1} << 16;
// A FLAC header may promise anything, so room is made only for what a file of its size usually holds.
constexpr std::int64_t usual_samples_per_byte = 4;

/// libsndfile's view of an InputFile.
class SoundFile {
 public:
  SoundFile(InputFile& file, std::int64_t size, const std::string& rare_encoding) : file_(file), size_(size) {
    SF_VIRTUAL_IO calls{[](void* self) { return sf_count_t{of(self).size_}; }, seek, read, nullptr,
                        [](void* self) { return sf_count_t{of(self).position_}; }};
    sound_.reset(sf_open_virtual(&calls, SFM_READ, &info_, this));
    if (!sound_ && !failure_ && !rare_encoding.empty())
      file.refuse("is WAV with " + rare_encoding +
                  ", which is not supported: save it with 16, 24 or 32 bits, or as NPY");
    check();
  }
  SoundFile(const SoundFile&) = delete;
  SoundFile& operator=(const SoundFile&) = delete;

  const SF_INFO& info() const { return info_; }

  /// Returns how many frames it put in `values`.
  std::int64_t read_frames(std::vector<double>& values) {
    const sf_count_t count =
        sf_readf_double(sound_.get(), values.data(), std::ssize(values) / info_.channels);
    check();
    return count;
  }

 private:
  static SoundFile& of(void* self) { return *static_cast<SoundFile*>(self); }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    SoundFile& sound = of(self);
    const std::int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? sound.position_ : sound.size_;
    if (offset < -base || offset > SF_COUNT_MAX - base) return -1;
    return sound.position_ = base + offset;
  }

  static sf_count_t read(void* bytes, sf_count_t count, void* self) {
    SoundFile& sound = of(self);
    if (count <= 0 || sound.position_ >= sound.size_) return 0;
    try {
      const std::span target(static_cast<char*>(bytes), static_cast<std::size_t>(count));
      const auto got = static_cast<sf_count_t>(sound.file_.read_at(sound.position_, target));
      sound.position_ += got;
      return got;
    } catch (...) {  // It must not pass through C.
      sound.failure_ = std::current_exception();
      return 0;
    }
  }

  void check() const {
    if (failure_) std::rethrow_exception(failure_);
    if (sound_ && sf_error(sound_.get()) == SF_ERR_NO_ERROR) return;
    file_.refuse("is truncated or damaged audio (libsndfile: " + std::string(sf_strerror(sound_.get())) +
                 ")");
  }

  struct Close {
    void operator()(SNDFILE* sound) const noexcept { sf_close(sound); }
  };

  InputFile& file_;
  std::int64_t size_;
  std::int64_t position_ = 0;
  std::exception_ptr failure_;
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, Close> sound_;
};

/// Taggers put ID3 before FLAC as they do before MP3. Text never has a control character in these places.
bool is_flac(InputFile& file) {
  constexpr std::size_t tag_header = 10;
  // Room for cover art. A larger tag is not looked past.
  constexpr std::size_t largest_tag = std::size_t{1} << 24;
  const std::string_view start = file.peek(tag_header);
  std::size_t tag = 0;
  if (start.size() == tag_header && start.starts_with("ID3") && start[4] == 0) {
    for (const char digit : start.substr(6)) tag = tag << 7 | (digit & 0x7f);
    tag = std::min(tag + tag_header, largest_tag);
  }
  const std::string_view bytes = file.peek(tag + 5);
  return bytes.size() == tag + 5 && bytes.substr(tag, 4) == "fLaC" && (bytes.back() & 0x7f) == 0;
}

int channel_index(std::optional<int> channel, int channels, const InputFile& file) {
  if (channel ? *channel >= 1 && *channel <= channels : channels == 1) return channel.value_or(1) - 1;
  if (channels == 1) file.refuse("has one channel: leave out --channel, or give --channel 1");
  file.refuse("has " + std::to_string(channels) + " channels: choose one with --channel 1" +
              (channels == 2 ? " (left) or 2 (right), or give --iq if they are I and Q"
                             : " to " + std::to_string(channels)));
}

}  // namespace

bool is_audio(InputFile& file) { return is_wav(file) || is_flac(file); }

SignalFile read_audio_signal(InputFile& file, const SignalOptions& options) {
  const bool has_chunks = is_wav(file);
  const bool is_pipe = !file.remaining();
  const std::int64_t size = file.allow_read_at();
  const WavLength wav = has_chunks ? check_wav_length(file, size, is_pipe) : WavLength{};

  SoundFile sound(file, size, wav.rare_encoding);
  const SF_INFO& info = sound.info();
  const bool takes_all = options.all_channels || options.iq;
  const int first = takes_all ? 0 : channel_index(options.channel, info.channels, file);
  std::vector<std::vector<double>> channels(takes_all ? info.channels : 1);
  for (std::vector<double>& channel : channels) {
    channel.reserve(static_cast<std::size_t>(
        std::clamp<std::int64_t>(info.frames, 0, size * usual_samples_per_byte / info.channels)));
  }
  std::vector<double> values(static_cast<std::size_t>(chunk_values));
  while (const std::int64_t frames = sound.read_frames(values)) {
    for (int index = first; std::vector<double> & channel : channels) {
      for (std::int64_t i = 0; i < frames; ++i)
        channel.push_back(values[static_cast<std::size_t>(i * info.channels + index)]);
      ++index;
    }
  }
  const std::int64_t length = std::ssize(channels.front());
  SignalFile signal = join_channels(std::move(channels));
  signal.sample_rate = info.samplerate;

  // libsndfile itself reads on past some headers that promise nothing.
  if (wav.stray_bytes > 0 && (!wav.promises_none || signal.samples.empty())) {
    const std::string stray = "has " + std::to_string(wav.stray_bytes) +
                              " bytes after the samples that its header promises: if the recording was cut "
                              "off, fix it with sox --ignore-length";
    if (signal.samples.empty()) file.refuse(stray);
    signal.notes.push_back("the file " + stray);
  }
  if (wav.is_open || info.frames == SF_COUNT_MAX) {
    signal.notes.emplace_back("the header gives no length, so a missing end would not be noticed");
  } else if (length < info.frames) {
    file.refuse("is truncated: its header promises " + std::to_string(info.frames) + " samples, and it has " +
                std::to_string(length));
  }
  return signal;
}

}  // namespace wavebench
