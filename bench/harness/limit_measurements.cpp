#include "bench/harness/limit_measurements.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

#include "bench/harness/checked_calls.h"
#include "bench/harness/limit_kernels.h"
#include "bench/harness/memory.h"
#include "core/buffer.h"
#include "core/text.h"
#include "system/threads.h"

namespace wavebench {
namespace {

class WriteLimit : public CheckedCalls {
 public:
  // Full checks are kept rare, since reading the words brings them into the caches.
  WriteLimit(std::int64_t words, int threads)
      : CheckedCalls(std::numeric_limits<double>::infinity()), words_(words), threads_(threads) {
    write({StoreMethod::memset, threads});  // The first touch.
    choose_fastest();
  }

 private:
  void renew(const Call& call) override { byte_ = static_cast<std::uint8_t>(another(byte_, 255, call)); }

  double call() override {
    return time_calls(1, [&] { write(best_); });
  }

  bool passes_spot_check() override {
    return holds_at_spots(words_.size(), current().seed, [&](std::int64_t i) { return words_[i] == word(); });
  }

  Findings check_all() override {
    std::atomic<std::int64_t> right = 0;
    for_each_slice(words_.size(), page_words, threads_, [&](SampleRange slice) {
      right += std::count(words_.data() + slice.begin, words_.data() + slice.end, word());
    });
    if (right != words_.size())
      throw WrongResult(std::to_string(words_.size() - right) + " words were not written");
    constexpr std::array names{"memset", "plain", "streaming"};
    return {.bytes = static_cast<double>(words_.span().size_bytes()),
            .counters = {{"threads", best_.threads}},
            .labels = {{"method", names.at(static_cast<std::size_t>(best_.method))}}};
  }

  std::uint32_t word() const { return 0x01010101U * byte_; }

  struct Way {
    StoreMethod method;
    int threads;
  };

  static constexpr std::int64_t page_words = 1024;
  // Below 4 MiB, one thread can finish before it has woken the others.
  static constexpr std::int64_t few_words = std::int64_t{1} << 20;
  // A trial writes at least 16 MiB, to outlast the clock's noise. The first also pays for the state in which
  // the last method left the caches, so the best of three counts.
  static constexpr std::int64_t trial_words = std::int64_t{1} << 22;
  static constexpr std::int64_t max_trial_calls = 1000;
  static constexpr int trials = 3;

  void write(Way way) {
    for_each_slice(words_.size(), page_words, way.threads, [this, &way](SampleRange slice) {
      store_bytes({words_.data() + slice.begin, words_.data() + slice.end}, byte_, way.method);
    });
  }

  void choose_fastest() {
    std::vector<Way> ways;
    for (const StoreMethod method : {StoreMethod::memset, StoreMethod::plain, StoreMethod::streaming}) {
      ways.push_back({method, threads_});
      if (threads_ > 1 && words_.size() < few_words) ways.push_back({method, 1});
    }
    const std::int64_t calls = std::clamp<std::int64_t>(trial_words / words_.size(), 1, max_trial_calls);
    double fastest = std::numeric_limits<double>::infinity();
    for (const Way way : ways) {
      for (int trial = 0; trial < trials; ++trial) {
        const double seconds = time_calls(calls, [&] { write(way); });
        if (seconds < fastest) best_ = way;
        fastest = std::min(fastest, seconds);
      }
    }
  }

  Buffer<std::uint32_t> words_;
  int threads_;
  Way best_{StoreMethod::memset, 1};
  // Never zero: some processors clear memory faster than they can write anything else.
  std::uint8_t byte_ = 1;
};

template <Real T>
class FmaLimit : public CheckedCalls {
 public:
  explicit FmaLimit(int threads)
      : threads_(threads), width_(multiply_add_width(precision_of<T>)), results_(threads * width_) {}

 private:
  double call() override {
    return time_calls(1, [&] {
      for_each_slice(results_.size(), width_, threads_,
                     [&](SampleRange slice) { multiply_add(steps, T{1}, term_, &results_[slice.begin]); });
    });
  }

  void renew(const Call& call) override {
    term_ = static_cast<T>(another(static_cast<int>(term_), most_term, call));
  }

  Findings check_all() override {
    for (std::int64_t i = 0; i < results_.size(); ++i) {
      const T expected = static_cast<T>(i % width_) + static_cast<T>(steps) * term_;
      if (results_[i] != expected) {
        throw WrongResult("a sum is " + format_number(results_[i]) + ", not " + format_number(expected));
      }
    }
    return {.items = static_cast<double>(2 * steps * results_.size()),
            .counters = {{"threads", threads_}},
            .labels = {{"item", "FLOP"}}};
  }

  // A millisecond or two, which hides the threads' start; and few enough that every sum is exact in f32.
  static constexpr std::int64_t steps = std::int64_t{1} << 20;
  static constexpr int most_term = 15;

  int threads_;
  std::int64_t width_;
  Buffer<T> results_;
  T term_ = 1;
};

}  // namespace

std::unique_ptr<Measurement> measure_write(std::int64_t values, Precision precision, int threads) {
  const std::int64_t words = values * (precision == Precision::f32 ? 1 : 2);
  require_memory(static_cast<double>(words) * sizeof(std::uint32_t));
  return std::make_unique<WriteLimit>(words, thread_count(threads));
}

std::unique_ptr<Measurement> measure_fma(Precision precision, int threads) {
  if (precision == Precision::f32) return std::make_unique<FmaLimit<float>>(thread_count(threads));
  return std::make_unique<FmaLimit<double>>(thread_count(threads));
}

}  // namespace wavebench
