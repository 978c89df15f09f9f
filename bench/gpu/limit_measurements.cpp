#include <algorithm>

#include "bench/gpu/measurements.h"
#include "bench/harness/memory.h"
#include "gpu/kernels/peak.h"

namespace wavebench::gpu {
namespace {

template <class T>
void require_all(const std::vector<T>& values, T expected, const std::string& what) {
  const auto wrong = std::ranges::find_if(values, [&](T value) { return value != expected; });
  if (wrong != values.end())
    throw WrongResult(what + " " + std::to_string(wrong - values.begin()) + " is wrong");
}

template <class T>
T element(const DeviceBuffer<T>& buffer, std::int64_t index, Stream& stream) {
  T value{};
  stream.copy_now(&value, buffer.data() + index, sizeof value, Copy::to_host);
  return value;
}

// To download and compare a byte.
constexpr double seconds_per_byte = 1e-9;

class WriteMeasurement : public CheckedCalls {
 public:
  WriteMeasurement(const std::shared_ptr<Runtime>& runtime, std::int64_t bytes)
      : CheckedCalls(seconds_per_byte * static_cast<double>(bytes)),
        output_(runtime, bytes),
        timer_(add_observer(std::make_unique<DeviceTimer>(runtime, Cache::cold))) {
    require_memory(static_cast<double>(bytes));
  }

 private:
  void renew(const Call& call) override { byte_ = static_cast<unsigned char>(another(byte_, 255, call)); }

  double call() override {
    return timer_.time([&] { timer_.stream().fill(output_.data(), byte_, output_.bytes()); });
  }

  bool passes_spot_check() override {
    return holds_at_spots(output_.size(), current().seed,
                          [&](std::int64_t i) { return element(output_, i, timer_.stream()) == byte_; });
  }

  Findings check_all() override {
    require_all(download(output_, timer_.stream()), byte_, "byte");
    return {.bytes = static_cast<double>(output_.bytes()), .labels = {{"method", "memset"}}};
  }

  DeviceBuffer<unsigned char> output_;
  DeviceTimer& timer_;
  unsigned char byte_ = 1;  // Never zero, which hardware may compress.
};

/// Each call starts at another place in the source, which changes every word that arrives and costs nothing.
class CopyMeasurement : public CheckedCalls {
 public:
  CopyMeasurement(const std::shared_ptr<Runtime>& runtime, Copy direction, std::int64_t bytes)
      : CheckedCalls(seconds_per_byte * static_cast<double>(bytes)),
        direction_(direction),
        target_(runtime, bytes / std::int64_t{sizeof(Word)}),
        source_(runtime, target_.size() + starts * page_words),
        pinned_(runtime, source_.size()),
        timer_(add_observer(std::make_unique<DeviceTimer>(runtime, Cache::hot))) {
    for (std::int64_t i = 0; i < pinned_.size(); ++i) pinned_.data()[i] = word(i);
    timer_.stream().copy_now(source_.data(), pinned_.data(), pinned_.bytes(), Copy::to_device);
  }

 private:
  using Word = std::uint32_t;
  static constexpr std::int64_t page_words = 1024;
  static constexpr int starts = 256;

  static Word word(std::int64_t index) { return static_cast<Word>(index) * 0x9e3779b1U; }
  std::int64_t first_word() const { return start_ * page_words; }

  void renew(const Call& call) override { start_ = another(start_, starts, call); }

  double call() override {
    Word* to = direction_ == Copy::to_host ? pinned_.data() : target_.data();
    const Word* from = (direction_ == Copy::to_device ? pinned_.data() : source_.data()) + first_word();
    return timer_.time([&] { timer_.stream().copy(to, from, target_.bytes(), direction_); });
  }

  bool passes_spot_check() override {
    return holds_at_spots(target_.size(), current().seed, [&](std::int64_t i) {
      const Word copied =
          direction_ == Copy::to_host ? pinned_.data()[i] : element(target_, i, timer_.stream());
      return copied == word(first_word() + i);
    });
  }

  Findings check_all() override {
    const std::vector<Word> on_device = download(target_, timer_.stream());
    const Word* copied = direction_ == Copy::to_host ? pinned_.data() : on_device.data();
    for (std::int64_t i = 0; i < target_.size(); ++i) {
      if (copied[i] != word(first_word() + i))
        throw WrongResult("word " + std::to_string(i) + " was not copied");
    }
    return {.bytes = static_cast<double>(target_.bytes() * (direction_ == Copy::within_device ? 2 : 1))};
  }

  Copy direction_;
  DeviceBuffer<Word> target_;
  DeviceBuffer<Word> source_;
  PinnedBuffer<Word> pinned_;
  DeviceTimer& timer_;
  int start_ = 1;
};

template <Real T>
class FmaMeasurement : public CheckedCalls {
 public:
  explicit FmaMeasurement(const std::shared_ptr<Runtime>& runtime)
      : blocks_(runtime->properties().multiprocessors * blocks_per_multiprocessor),
        rounds_(runtime->properties().is_host ? 1 : gpu_rounds),
        totals_(runtime, blocks_ * peak_threads),
        timer_(add_observer(std::make_unique<DeviceTimer>(runtime, Cache::hot))) {}

 private:
  void renew(const Call& call) override {
    addend_ = static_cast<T>(another(static_cast<int>(addend_), most_addend, call));
    start_output(totals_, call, timer_.stream());
  }

  double call() override {
    return timer_.time([&] {
      timer_.stream().launch({blocks_, peak_threads}, PeakArguments<T>{totals_.span(), 1, addend_, rounds_});
    });
  }

  Findings check_all() override {
    // Every sum is a whole number below 2^24, and so exact.
    const int steps = rounds_ * peak_round_steps * peak_chains;
    constexpr int starts = peak_chains * (peak_chains - 1) / 2;
    require_all(download(totals_, timer_.stream()), starts + static_cast<T>(steps) * addend_, "sum");
    return {.items = 2.0 * steps * static_cast<double>(totals_.size()), .labels = {{"item", "FLOP"}}};
  }

  // Whole waves, whether 4, 6 or 8 blocks fit on a multiprocessor.
  static constexpr std::int64_t blocks_per_multiprocessor = 24;
  // Three million cycles or more for a launch.
  static constexpr int gpu_rounds = 128;
  static constexpr int most_addend = 15;
  static_assert(gpu_rounds * peak_round_steps * peak_chains * (most_addend + 1) <= 1 << 24);

  std::int64_t blocks_;
  int rounds_;
  DeviceBuffer<T> totals_;
  DeviceTimer& timer_;
  T addend_ = 1;
};

}  // namespace

std::unique_ptr<Measurement> measure_device_write(const std::shared_ptr<Runtime>& runtime,
                                                  std::int64_t bytes) {
  return std::make_unique<WriteMeasurement>(runtime, bytes);
}

std::unique_ptr<Measurement> measure_copy(const std::shared_ptr<Runtime>& runtime, Copy direction) {
  constexpr std::int64_t cache_multiple = 8;
  return std::make_unique<CopyMeasurement>(runtime, direction,
                                           cache_multiple * runtime->properties().l2_bytes);
}

std::unique_ptr<Measurement> measure_device_fma(const std::shared_ptr<Runtime>& runtime,
                                                Precision precision) {
  if (precision == Precision::f32) return std::make_unique<FmaMeasurement<float>>(runtime);
  return std::make_unique<FmaMeasurement<double>>(runtime);
}

}  // namespace wavebench::gpu
