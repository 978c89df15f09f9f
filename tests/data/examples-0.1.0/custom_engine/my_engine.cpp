// A convolution kernel of your own: replace compute(). docs/adding-an-engine.md shows how to validate and
// time it.
#include <wavebench/wavebench.h>

#include <algorithm>

namespace {

template <class T>
struct MyEngine : wavebench::EngineOf<T> {
  using wavebench::EngineOf<T>::EngineOf;  // Work that does not depend on the signal belongs in a
                                           // constructor.

  void compute(const wavebench::Job<T>& job) override {
    const wavebench::MaskBank& bank = this->plan().bank;
    const int parts = bank.components();  // 2 for complex masks and their output: real, then imaginary.
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      T* row = job.row(mask);
      std::fill_n(row, job.range.size() * parts, T{0});
      for (std::int64_t k = 0; k < bank.length(mask); ++k) {
        const std::int64_t shift = bank.centre(mask) - k;  // Tap k meets sample n + shift, if there is one.
        const std::int64_t end = std::min(job.range.end, this->plan().samples - shift);
        for (int part = 0; part < parts; ++part) {
          const auto tap = static_cast<T>(bank.mask(mask)[k * parts + part]);
          for (std::int64_t n = std::max(job.range.begin, -shift); n < end; ++n) {
            row[(n - job.range.begin) * parts + part] += tap * job.signal[n + shift];
          }
        }
      }
    }
  }
};

const bool registered = wavebench::register_engine({.name = "mine",
                                                    .description = "one pass over the signal for each tap",
                                                    .plan = wavebench::plan_with<MyEngine>});

}  // namespace
