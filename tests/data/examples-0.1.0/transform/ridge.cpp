// The transform as a library: follows the frequency of a chirp along the ridge of its scalogram.
#include <wavebench/wavebench.h>

#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

int main() {
  // Four seconds at 1000 samples a second, rising from 20 Hz by 30 Hz each second.
  constexpr double rate = 1000;
  constexpr std::int64_t samples = 4000;
  std::vector<float> signal;
  for (std::int64_t n = 0; n < samples; ++n) {
    const double t = static_cast<double>(n) / rate;
    signal.push_back(static_cast<float>(std::sin(2 * std::numbers::pi * (20 * t + 15 * t * t))));
  }

  // This wavelet has one cycle in a unit of time, so scale s answers to rate / s hertz.
  const wavebench::MaskSpec masks{.recipe = wavebench::Recipe::exact,
                                  .wavelet = wavebench::Wavelet("cmor1.5-1.0"),
                                  .scales = wavebench::log_scales(5, 50, 256),
                                  .norm = wavebench::Norm::scale};
  const wavebench::MaskBank bank = wavebench::make_bank(masks);

  // Plan once, then run on any number of signals of that length.
  const auto engine = wavebench::plan_engine("cpu", {bank, samples, wavebench::Precision::f32});
  std::vector<float> rows(bank.size() * samples * bank.components());
  engine->run(signal, rows);

  for (std::int64_t n = 1000; n < samples; n += 1000) {
    const auto magnitude = [&](std::int64_t mask) {
      const float* pair = &rows[2 * (mask * samples + n)];
      return std::hypot(pair[0], pair[1]);
    };
    std::int64_t ridge = 0;
    for (std::int64_t mask = 1; mask < bank.size(); ++mask) {
      if (magnitude(mask) > magnitude(ridge)) ridge = mask;
    }
    std::printf("%.0f s: %.0f Hz\n", static_cast<double>(n) / rate, rate / masks.scales[ridge].value());
  }
}
