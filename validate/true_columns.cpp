#include "validate/true_columns.h"

#include <cmath>
#include <iterator>

#include "reference/truth.h"

namespace wavebench {

// Not through reduce_samples, which engines use.
std::vector<double> columns_among(std::span<const double> samples, SampleRange range,
                                  const Reduction& reduction) {
  const std::int64_t components = std::ssize(samples) / range.size();
  std::vector<double> columns;
  const std::int64_t end = reduction.columns_before(range.end);
  for (std::int64_t column = reduction.columns_before(range.begin); column < end; ++column) {
    const auto sample = samples.subspan((column * reduction.hop - range.begin) * components, components);
    if (reduction.output == OutputKind::coefficients) {
      for (const double part : sample) columns.push_back(part);
    } else {
      columns.push_back(std::hypot(sample[0], components == 2 ? sample[1] : 0));
    }
  }
  return columns;
}

std::vector<double> true_columns(const MaskBank& bank, std::int64_t mask, std::span<const double> signal,
                                 const Reduction& reduction, SampleRange columns) {
  if (reduction.keeps_all()) return true_row(bank, mask, signal, columns);
  if (reduction.hop == 1) return columns_among(true_row(bank, mask, signal, columns), columns, reduction);
  std::vector<double> values;
  for (std::int64_t column = columns.begin; column < columns.end; ++column) {
    const SampleRange sample{column * reduction.hop, column * reduction.hop + 1};
    for (const double part : columns_among(true_row(bank, mask, signal, sample), sample, reduction))
      values.push_back(part);
  }
  return values;
}

}  // namespace wavebench
