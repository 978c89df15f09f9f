#include "results/format_reader.h"

#include <algorithm>
#include <cstdint>

namespace wavebench {

void add_series(const Entry& model, std::span<const double> seconds, std::vector<Entry>& entries) {
  // The rank test is exact up to this many.
  constexpr std::size_t most_samples = 50;
  const std::size_t samples = std::min(seconds.size(), most_samples);
  for (std::size_t i = 0; i < samples; ++i) {
    const std::size_t begin = i * seconds.size() / samples;
    const std::size_t length = (i + 1) * seconds.size() / samples - begin;
    Entry& entry = entries.emplace_back(model);
    entry.launch = static_cast<std::int64_t>(i);
    entry.real_seconds = 0;
    for (const double time : seconds.subspan(begin, length))
      entry.real_seconds += time / static_cast<double>(length);
  }
}

}  // namespace wavebench
